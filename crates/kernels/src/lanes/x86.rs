//! [`Lanes`] for x86-64. A value of either type exists only on a processor that has its instructions.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::portable::{BitTable, Bytes, Lanes, Shorts, WIDTH};

pulp::simd_type! {
    /// The compiler takes `avx512f` to imply the three before it.
    pub struct Avx512 {
        avx2: "avx2",
        fma: "fma",
        f16c: "f16c",
        avx512f: "avx512f",
        avx512bw: "avx512bw",
        avx512vbmi: "avx512vbmi",
        avx512vbmi2: "avx512vbmi2",
        avx512vl: "avx512vl",
        bmi1: "bmi1",
        bmi2: "bmi2",
        popcnt: "popcnt",
    }

    pub struct Avx2 {
        avx2: "avx2",
        bmi1: "bmi1",
        bmi2: "bmi2",
        popcnt: "popcnt",
    }
}

/// For each plane, the byte that it holds of each set with one member.
const SINGLETONS: [Bytes; 8] = {
    let (mut planes, mut x) = ([[0; WIDTH]; 8], 0);
    while x < WIDTH {
        planes[x / 8][x] = 1 << (x % 8);
        x += 1;
    }
    planes
};

impl Lanes for Avx512 {
    const NARROW: bool = false;
    const MOST_PASSES: usize = 8;

    #[inline(always)]
    fn zeros(self, bytes: &Bytes) -> u64 {
        // SAFETY: `self` vouches for the instructions, and any 64 bytes are a vector.
        unsafe { _mm512_cmpeq_epi8_mask(transmute::<Bytes, __m512i>(*bytes), _mm512_setzero_si512()) }
    }

    #[inline(always)]
    fn insert(self, planes: &mut [Bytes; 8], members: &Bytes) {
        // SAFETY: `self` vouches for the instructions, and vectors and arrays of 64 bytes hold the same patterns.
        unsafe {
            let members = transmute::<Bytes, __m512i>(*members);
            let small = _mm512_cmplt_epu8_mask(members, _mm512_set1_epi8(64));
            for (plane, singletons) in planes.iter_mut().zip(SINGLETONS) {
                let bits = _mm512_maskz_permutexvar_epi8(small, members, transmute::<Bytes, __m512i>(singletons));
                *plane = transmute::<__m512i, Bytes>(_mm512_or_si512(transmute::<Bytes, __m512i>(*plane), bits));
            }
        }
    }

    #[inline(always)]
    fn keep(self, table: &BitTable, items: &Shorts, kept: &mut Shorts) -> usize {
        const LOW_BYTES: u64 = 0x5555_5555_5555_5555;
        // SAFETY: `self` vouches for the instructions, and vectors and arrays of integers hold the same patterns.
        unsafe {
            let [low, high] = transmute::<[u8; 128], [__m512i; 2]>(table.0);
            let items = transmute::<Shorts, __m512i>(*items);
            let bytes = _mm512_maskz_permutex2var_epi8(LOW_BYTES, low, items, high);
            // An item out of range shifts its whole byte away.
            let bits = _mm512_srlv_epi16(bytes, _mm512_srli_epi16::<7>(items));
            let members = _mm512_test_epi16_mask(bits, _mm512_set1_epi16(1));
            *kept = transmute::<__m512i, Shorts>(_mm512_maskz_compress_epi16(members, items));
            members.count_ones() as usize
        }
    }
}

impl Lanes for Avx2 {
    const NARROW: bool = false;
    const MOST_PASSES: usize = 2;

    #[inline(always)]
    fn zeros(self, bytes: &Bytes) -> u64 {
        // SAFETY: `self` vouches for the instructions, and any 64 bytes are two vectors.
        unsafe {
            let [low, high] = transmute::<Bytes, [__m256i; 2]>(*bytes);
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, _mm256_setzero_si256())) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, _mm256_setzero_si256())) as u32;
            u64::from(high) << 32 | u64::from(low)
        }
    }

    #[inline(always)]
    fn keep(self, table: &BitTable, items: &Shorts, kept: &mut Shorts) -> usize {
        // SAFETY: `self` vouches for the instructions, and vectors and arrays of integers hold the same patterns.
        let mut members = unsafe {
            let [low, high] = transmute::<Shorts, [__m256i; 2]>(*items);
            let seven_bits = _mm256_set1_epi16(127);
            let index = _mm256_packus_epi16(_mm256_and_si256(low, seven_bits), _mm256_and_si256(high, seven_bits));
            let shift = _mm256_packus_epi16(_mm256_srli_epi16::<7>(low), _mm256_srli_epi16::<7>(high));
            // A shuffle reads 16 bytes and gives zero for an index from 128, where adding 112 puts all from 16.
            let bias = _mm256_set1_epi8(112);
            let mut bytes = _mm256_setzero_si256();
            for (first, row) in (0..=112).step_by(16).zip(transmute::<[u8; 128], [__m128i; 8]>(table.0)) {
                let index = _mm256_adds_epu8(_mm256_xor_si256(index, _mm256_set1_epi8(first)), bias);
                bytes = _mm256_or_si256(bytes, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(row), index));
            }
            let powers = _mm256_broadcastsi128_si256(_mm_cvtsi64_si128(0x8040_2010_0804_0201_u64 as i64));
            let bits = _mm256_and_si256(bytes, _mm256_shuffle_epi8(powers, _mm256_adds_epu8(shift, bias)));
            // Packing interleaved the quarters of the two vectors.
            let bits = _mm256_permute4x64_epi64::<0b11_01_10_00>(bits);
            !_mm256_movemask_epi8(_mm256_cmpeq_epi8(bits, _mm256_setzero_si256())) as u32
        };
        let mut count = 0;
        while members != 0 {
            kept[count % items.len()] = items[members.trailing_zeros() as usize];
            count += 1;
            members &= members - 1;
        }
        count
    }
}
