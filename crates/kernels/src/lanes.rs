//! The processor's vector instructions, chosen at run time.
//!
//! A kernel is written once, as loops over arrays that the compiler vectorises, and [`vectorised`] compiles it for
//! each instruction set. [`Lanes`] holds the three operations for which the compiler finds no good instructions.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use portable::{BitTable, Bytes, Lanes, Portable, Shorts, WIDTH};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    Portable(Portable),
}

impl Isa {
    /// Fastest first.
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let tuned = [x86::Avx512::try_new().map(Self::Avx512), x86::Avx2::try_new().map(Self::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let tuned = [None];
        tuned.into_iter().flatten().chain([Self::Portable(Portable)])
    }

    pub fn best() -> Self {
        Self::all().next().unwrap_or(Self::Portable(Portable))
    }
}

/// Evaluates the body with the instructions of `isa`. Only code that is inlined into it gains them.
macro_rules! vectorised {
    ($isa:expr, || $body:expr) => {
        vectorised!($isa, |_lanes| $body)
    };
    ($isa:expr, |$lanes:ident| $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Isa::Avx512($lanes) => $lanes.vectorize(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Isa::Avx2($lanes) => $lanes.vectorize(
                #[inline(always)]
                || $body,
            ),
            $crate::lanes::Isa::Portable($lanes) => $body,
        }
    };
}
pub(crate) use vectorised;

#[cfg(test)]
mod tests {
    use std::array;

    use super::*;

    #[test]
    fn every_instruction_set_means_the_same() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let bytes: Bytes = array::from_fn(|_| rng.u8(..) >> rng.u8(..8));
            let items: Shorts = array::from_fn(|_| rng.u16(..) >> rng.u8(..8));
            let table = BitTable(array::from_fn(|_| rng.u8(..)));
            let members: Vec<u16> = items.into_iter().filter(|&item| table.contains(item)).collect();
            for isa in Isa::all() {
                let (mut planes, mut kept) = ([[0; WIDTH]; 8], [0; WIDTH / 2]);
                let zeros = vectorised!(isa, |lanes| lanes.zeros(&bytes));
                vectorised!(isa, |lanes| lanes.insert(&mut planes, &bytes));
                let count = vectorised!(isa, |lanes| lanes.keep(&table, &items, &mut kept));
                assert_eq!(kept[..count], members, "{isa:?}");
                for (lane, byte) in bytes.into_iter().enumerate() {
                    assert_eq!(zeros >> lane & 1 == 1, byte == 0, "{isa:?}");
                    let set = u64::from_le_bytes(planes.map(|plane| plane[lane]));
                    assert_eq!(set, 1u64.checked_shl(byte.into()).unwrap_or(0), "{isa:?}");
                }
            }
        }
    }
}
