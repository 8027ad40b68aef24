//! What one thread has worked out of late.

const SLOTS: usize = 1 << 14;

/// Figures by keys that are not zero. It takes no memory until it is used.
#[derive(Default)]
pub struct Recent<T>(Vec<(u64, T)>);

impl<T: Copy + Default> Recent<T> {
    #[inline(always)]
    pub fn get(&mut self, key: u64, work_out: impl FnOnce() -> T) -> T {
        if self.0.is_empty() {
            self.0.resize(SLOTS, (0, T::default()));
        }
        let slot =
            &mut self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize];
        if slot.0 != key {
            *slot = (key, work_out());
        }
        slot.1
    }
}
