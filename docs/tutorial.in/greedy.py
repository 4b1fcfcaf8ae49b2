for _ in range(int(input())):
    input()
    row, lead, sign = list(map(int, input().split())), 0, 1
    while len(row) > 1:
        row.pop(0 if row[0] < row[-1] else -1)
        lead, sign = lead + sign * sum(row), -sign
    print(lead)
