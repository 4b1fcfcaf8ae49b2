//! Primes and divisors of 64-bit integers.

pub use num_integer::gcd;

const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

fn times(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// `base` to the `exponent`, modulo a positive `modulus`.
pub fn power_mod(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut power = 1 % modulus;
    while exponent > 0 {
        if exponent & 1 == 1 {
            power = times(power, base, modulus);
        }
        base = times(base, base, modulus);
        exponent >>= 1;
    }
    power
}

/// The Miller-Rabin test. The bases 2, 7 and 61 decide every 32-bit number (Jaeschke), and the first twelve
/// primes every 64-bit one (Sorenson and Webster).
pub fn is_prime(n: i64) -> bool {
    let Ok(n @ 2..) = u64::try_from(n) else { return false };
    if let Some(&p) = SMALL_PRIMES.iter().find(|&&p| n.is_multiple_of(p)) {
        return n == p;
    }
    let twos = (n - 1).trailing_zeros();
    let passes = |&base: &u64| {
        let first = power_mod(base, (n - 1) >> twos, n);
        let mut squares = std::iter::successors(Some(first), |&x| Some(times(x, x, n))).take(twos as usize);
        first == 1 || squares.any(|x| x == n - 1)
    };
    let bases: &[u64] = if n >> 32 == 0 { &[2, 7, 61] } else { &SMALL_PRIMES };
    n < 41 * 41 || bases.iter().all(passes)
}

/// A proper factor of an odd composite, by Pollard's rho method, in about n^(1/4) steps.
fn proper_factor(n: u64) -> u64 {
    let attempt = |increment| {
        let step = |x| (times(x, x, n) + increment) % n;
        let (mut slow, mut fast, mut factor) = (2, 2, 1);
        while factor == 1 {
            (slow, fast) = (step(slow), step(step(fast)));
            factor = gcd(slow.abs_diff(fast), n);
        }
        factor
    };
    (1..).map(attempt).find(|&factor| factor != n).unwrap_or(n)
}

/// The primes of `n` with their repeats, ascending; none for n < 2.
pub fn factorise(n: i64) -> Vec<i64> {
    fn split(n: u64, primes: &mut Vec<i64>) {
        if is_prime(n as i64) {
            primes.push(n as i64);
        } else {
            let factor = proper_factor(n);
            split(factor, primes);
            split(n / factor, primes);
        }
    }
    const TRIALS: i64 = 1 << 10;
    let (mut n, mut primes, mut p) = (n.max(1), Vec::with_capacity(8), 2);
    while p * p <= n && p < TRIALS {
        while n % p == 0 {
            primes.push(p);
            n /= p;
        }
        p += 1 + (p & 1);
    }
    if p * p <= n {
        split(n as u64, &mut primes);
        primes.sort_unstable();
    } else if n > 1 {
        primes.push(n);
    }
    primes
}

/// The distinct primes that divide `n`, ascending; none for n < 2.
pub fn prime_factors(n: i64) -> Vec<i64> {
    let mut primes = factorise(n);
    primes.dedup();
    primes
}

/// The positive divisors of `n`, ascending; none for n < 1.
pub fn divisors(n: i64) -> Vec<i64> {
    let mut found = Vec::with_capacity(32);
    found.extend((n >= 1).then_some(1));
    for run in factorise(n).chunk_by(|p, q| p == q) {
        for at in 0..found.len() * run.len() {
            found.push(found[at] * run[0]);
        }
    }
    found.sort_unstable();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_agree_with_trial_division() {
        for n in -5..5000 {
            let plain: Vec<i64> = (1..=n).filter(|d| n % d == 0).collect();
            assert_eq!(divisors(n), plain);
            assert_eq!(is_prime(n), plain.len() == 2);
            assert_eq!(prime_factors(n), plain.into_iter().filter(|&d| is_prime(d)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn large_numbers_are_factorised() {
        assert_eq!(factorise(i64::MAX), [7, 7, 73, 127, 337, 92_737, 649_657]);
        assert_eq!(factorise(1_000_000_007 * 1_000_000_007), [1_000_000_007; 2]);
        assert_eq!(factorise(3_215_031_751), [151, 751, 28_351]);
        assert!(is_prime((1 << 61) - 1));
    }
}
