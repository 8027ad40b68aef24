//! The 64-byte instructions on x86-64. Only the network's sums are wide enough to gain from them.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Kernel, avx2::Avx2};
use crate::game::Board;

/// Proof that the CPU has AVX-512 F, BW, VL and VNNI.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn is_present() -> bool {
        is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
    }

    #[inline(always)]
    pub(super) fn of(narrow: Avx2) -> Option<Self> {
        narrow.has_wide().then_some(Self(narrow))
    }

    #[inline(always)]
    pub fn narrow(self) -> Avx2 {
        self.0
    }

    /// Adds signed bytes to 16-bit sums.
    #[inline(always)]
    pub fn add_bytes(self, sums: [[i16; 16]; 2], bytes: [[i8; 16]; 2]) -> [[i16; 16]; 2] {
        // SAFETY: `self` proves that the CPU has the instructions, and none of them touches memory.
        cast(unsafe { _mm512_add_epi16(cast(sums), _mm512_cvtepi8_epi16(cast(bytes))) })
    }

    /// Adds to each sum the product of `pair` and its own pair of weights.
    #[inline(always)]
    pub fn add_products(
        self,
        sums: [i32; 16],
        pair: [i16; 2],
        weights: [[i16; 2]; 16],
    ) -> [i32; 16] {
        // SAFETY: as for `add_bytes`.
        cast(unsafe {
            _mm512_dpwssd_epi32(cast(sums), _mm512_set1_epi32(cast(pair)), cast(weights))
        })
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vnni")]
        fn enabled<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { enabled(body) }
    }

    #[inline(always)]
    fn slides(self, board: Board) -> [Board; 4] {
        self.0.slides(board)
    }

    #[inline(always)]
    fn empty_mask(self, board: Board) -> u16 {
        self.0.empty_mask(board)
    }

    #[inline(always)]
    fn prefetch<T>(self, data: *const T) {
        self.0.prefetch(data);
    }
}
