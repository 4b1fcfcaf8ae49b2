//! Turns text into one integer for each token, a window of 64 bytes at a time.
//!
//! A window function takes the leading tokens that are plain digits and end inside the window. Anything else, such as
//! a sign, a word or a very long number, goes through [`parse`], one token at a time.

use std::ops::Range;

/// Stands for a token that is not an integer of 64 bits, or that is this very number. The text says which.
pub const UNREAD: i64 = i64::MIN;

/// The most tokens that end in one window.
const MOST: usize = 32;

/// A window, and eight more bytes so that a word can be loaded anywhere in it.
type Window = [u8; 72];

/// How many values [`tokenise`] may write for a text of this many bytes.
pub fn room_for(bytes: usize) -> usize {
    bytes / 2 + 1 + MOST
}

/// Writes a value for each token of `text` and returns their number.
pub fn tokenise(text: &[u8], values: &mut [i64]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(count) = avx512::tokenise(text, values) {
        return count;
    }
    by_windows(text, values, words)
}

pub fn is_space(byte: u8) -> bool {
    byte == b' ' || byte.wrapping_sub(b'\t') < 5
}

/// The first token at or after `from`, which must not be inside one.
pub fn next_token(text: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].iter().position(|&byte| !is_space(byte))?;
    Some(start..text[start..].iter().position(|&byte| is_space(byte)).map_or(text.len(), |len| start + len))
}

pub fn parse(token: &[u8]) -> Option<i64> {
    // No sensible number is this long, and a reader may cut a longer token in two.
    str::from_utf8(token).ok().filter(|token| token.len() <= 64)?.parse().ok()
}

/// `window` returns how many values it wrote and, if any, the offset just past the last one's token.
#[inline(always)]
fn by_windows(text: &[u8], values: &mut [i64], window: impl Fn(&Window, &mut [i64; MOST]) -> (usize, usize)) -> usize {
    let (mut at, mut count) = (0, 0);
    loop {
        if let (Some(bytes), Some(room)) = (text[at..].first_chunk(), values[count..].first_chunk_mut())
            && let (found @ 1.., used) = window(bytes, room)
        {
            (at, count) = (at + used, count + found);
        } else if let Some(token) = next_token(text, at) {
            at = token.end;
            values[count] = parse(&text[token]).unwrap_or(UNREAD);
            count += 1;
        } else {
            return count;
        }
    }
}

/// Given a bit for each digit and each space, the first digit of each token and the space after it, up to the first
/// byte that is neither.
#[inline(always)]
fn boundaries(digits: u64, spaces: u64) -> (u64, u64) {
    // Adding one clears the lowest run of ones, and leaves the higher ones set.
    let plain = digits | spaces;
    (digits & !(digits << 1), digits << 1 & spaces & !plain.wrapping_add(1))
}

/// The portable window: eight bytes at a time in a machine word.
#[inline(always)]
fn words(window: &Window, values: &mut [i64; MOST]) -> (usize, usize) {
    const EACH: u64 = u64::MAX / 255;
    let load = |at: usize| window[at..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
    // Adding to seven bits cannot carry into the next byte. The product gathers each byte's top bit.
    let within = |word: u64, low: u8, high: u8| {
        let reaches = |byte: u8| (word & (EACH * 127)) + EACH * u64::from(128 - byte);
        reaches(low) & !reaches(high + 1) & !word & (EACH * 128)
    };
    let gather = |tops: u64| tops.wrapping_mul(0x0002_0408_1020_4081) >> 56;
    let (mut digits, mut spaces) = (0, 0);
    for at in (0..64).step_by(8) {
        digits |= gather(within(load(at), b'0', b'9')) << at;
        spaces |= gather(within(load(at), b'\t', b'\r') | within(load(at), b' ', b' ')) << at;
    }

    // Neighbouring digits merge into pairs, then fours, then all eight.
    let number = |start: usize, len: usize| {
        let ones = (load(start) & (EACH * 15)) << (64 - 8 * len);
        let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
    };
    let (mut starts, mut ends) = boundaries(digits, spaces);
    let (mut count, mut used) = (0, 0);
    while ends != 0 {
        let (start, end) = (starts.trailing_zeros() as usize % 64, ends.trailing_zeros() as usize);
        values[count % MOST] = match end - start {
            len @ ..=8 => number(start, len),
            len @ ..=16 => number(start, len - 8) * 100_000_000 + number(end - 8, 8),
            len @ ..=18 => {
                (number(start, len - 16) * 100_000_000 + number(end - 16, 8)) * 100_000_000 + number(end - 8, 8)
            }
            _ => break,
        };
        (starts, ends, count, used) = (starts & (starts - 1), ends & (ends - 1), count + 1, end);
    }
    (count, used)
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx512 {
    use std::arch::x86_64::*;

    use super::{MOST, Window, boundaries, by_windows};

    /// `None` if the processor lacks the instructions.
    pub fn tokenise(text: &[u8], values: &mut [i64]) -> Option<usize> {
        let able = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        // SAFETY: the processor has every feature that the function enables.
        able.then(|| unsafe { all_windows(text, values) })
    }

    #[target_feature(enable = "avx512f")]
    fn load<const N: usize>(bytes: &[u8; N]) -> __m512i {
        const { assert!(N >= 64) };
        // SAFETY: there are 64 bytes to read, and this load needs no alignment.
        unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) }
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vbmi2,bmi2,lzcnt,popcnt")]
    fn all_windows(text: &[u8], values: &mut [i64]) -> usize {
        let bytes = |byte: fn(usize) -> usize| load(&std::array::from_fn::<u8, 64, _>(|at| byte(at) as u8));
        let (offsets, lanes, within_lane) = (bytes(|at| at), bytes(|at| at / 8), bytes(|at| at % 8));
        let splat = |byte: u8| _mm512_set1_epi8(byte as i8);

        by_windows(text, values, |window: &Window, values: &mut [i64; MOST]| {
            let text = load(window);
            let ones = _mm512_sub_epi8(text, splat(b'0'));
            let controls = _mm512_cmplt_epu8_mask(_mm512_sub_epi8(text, splat(b'\t')), splat(5));
            let spaces = _mm512_cmpeq_epi8_mask(text, splat(b' ')) | controls;
            let (start_bits, end_bits) = boundaries(_mm512_cmplt_epu8_mask(ones, splat(10)), spaces);
            // Two vectors hold sixteen values, so the tokens after those wait for the next window.
            let end_bits = _pdep_u64(0xffff, end_bits);
            let count = end_bits.count_ones() as usize;
            let starts = _mm512_maskz_compress_epi8(start_bits, offsets);
            let ends = _mm512_maskz_compress_epi8(end_bits, offsets);
            let longer_than = |len: u8| _mm512_cmpgt_epi8_mask(_mm512_sub_epi8(ends, starts), splat(len)) != 0;

            // Eight tokens, one in each lane: the value of the eight digits that begin `back` bytes before its end.
            let eight = |first: u8, back: u8| {
                let tokens = _mm512_add_epi8(lanes, splat(first));
                let from = _mm512_add_epi8(_mm512_permutexvar_epi8(tokens, ends), within_lane);
                let from = _mm512_sub_epi8(from, splat(back));
                // The comparison is signed, so it also masks the places before the window.
                let inside = _mm512_cmpge_epi8_mask(from, _mm512_permutexvar_epi8(tokens, starts));
                let digits = _mm512_maskz_permutexvar_epi8(inside, from, ones);
                let pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(1 << 8 | 10));
                let fours = _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100));
                _mm512_add_epi64(_mm512_mul_epu32(fours, _mm512_set1_epi64(10_000)), _mm512_srli_epi64::<32>(fours))
            };
            let join = |high, low| _mm512_add_epi64(_mm512_mullox_epi64(high, _mm512_set1_epi64(100_000_000)), low);
            let halves = if !longer_than(8) {
                [eight(0, 8), eight(8, 8)]
            } else if !longer_than(16) {
                let long = |first| {
                    let high = _mm512_mul_epu32(eight(first, 16), _mm512_set1_epi64(100_000_000));
                    _mm512_add_epi64(high, eight(first, 8))
                };
                [long(0), if count > 8 { long(8) } else { _mm512_setzero_si512() }]
            } else if !longer_than(18) {
                let longest = |first| join(join(eight(first, 24), eight(first, 16)), eight(first, 8));
                [longest(0), longest(8)]
            } else {
                return super::words(window, values);
            };
            // SAFETY: both types are 128 bytes of plain integers.
            values[..16].copy_from_slice(&unsafe { std::mem::transmute::<[__m512i; 2], [i64; 16]>(halves) });
            (count, 63usize.wrapping_sub(end_bits.leading_zeros() as usize))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_agrees_with_parsing_token_by_token() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (longest, odd) = (rng.usize(1..23), rng.u32(2..200));
            let mut text = Vec::new();
            for _ in 0..rng.usize(..80) {
                text.extend((0..rng.usize(1..=longest)).map(|_| rng.u8(b'0'..=b'9')));
                if rng.u32(..odd) == 0 {
                    text.push(if rng.bool() { rng.u8(..) } else { b"-+/:\x08\x0e!\xb0"[rng.usize(..8)] });
                } else {
                    text.extend([&b" "[..], b"\n", b"\r\n", b"\t ", b" -"][rng.usize(..odd.min(5) as usize)]);
                }
            }
            let tokens = text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty());
            let expected: Vec<_> = tokens.map(|token| parse(token).unwrap_or(UNREAD)).collect();
            for path in [tokenise, |text: &[u8], values: &mut [i64]| by_windows(text, values, words)] {
                let mut values = vec![0; room_for(text.len())];
                let count = path(&text, &mut values);
                assert_eq!(values[..count], expected, "{}", text.escape_ascii());
            }
        }
    }
}
