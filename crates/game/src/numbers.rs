//! Primes and divisors of 64-bit integers.

pub use num_integer::gcd;

/// Below this, trial division is up to twice as quick as a method that is made for large numbers.
const TRIAL_DIVISION_LIMIT: i64 = 1 << 20;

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

/// Exact for every number: the test is deterministic below 2^64.
pub fn is_prime(n: i64) -> bool {
    n >= 2 && machine_prime::is_prime(n as u64)
}

/// The primes of `n` with their repeats, ascending; none for n < 2.
pub fn factorise(n: i64) -> Vec<i64> {
    if n < TRIAL_DIVISION_LIMIT {
        return by_trial_division(n.max(1) as u32);
    }
    let found = machine_factor::factorize(n as u64);
    let mut primes = Vec::with_capacity(8);
    for (&prime, &power) in found.factors.iter().zip(&found.powers).take(found.len) {
        primes.extend(std::iter::repeat_n(prime as i64, power.into()));
    }
    primes.sort_unstable();
    primes
}

fn by_trial_division(mut n: u32) -> Vec<i64> {
    let mut primes = Vec::with_capacity(8);
    let mut divisor = 2;
    while divisor * divisor <= n {
        while n.is_multiple_of(divisor) {
            primes.push(divisor.into());
            n /= divisor;
        }
        divisor += if divisor == 2 { 1 } else { 2 };
    }
    if n > 1 {
        primes.push(n.into());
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

    #[test]
    fn products_of_primes_and_their_powers_come_apart() {
        let mut rng = fastrand::Rng::with_seed(1);
        let has_no_divisor = |&n: &i64| (2..=n.isqrt()).all(|d| n % d != 0);
        for _ in 0..3000 {
            let (mut product, mut primes) = (1i64, Vec::new());
            for _ in 0..rng.usize(1..5) {
                let bits = rng.u32(2..21);
                let prime = (rng.i64(2..1 << bits)..).find(has_no_divisor).unwrap();
                assert!(is_prime(prime), "{prime}");
                for _ in 0..rng.usize(1..6) {
                    let Some(larger) = product.checked_mul(prime) else { break };
                    product = larger;
                    primes.push(prime);
                }
            }
            primes.sort_unstable();
            assert_eq!(is_prime(product), primes.len() == 1, "{product}");
            assert_eq!(factorise(product), primes);
        }
    }
}
