//! `range` as a value.

use crate::{Context, Result, Value};

#[repr(C)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

impl Range {
    pub fn make(cx: &mut Context, arguments: &[Value]) -> Result {
        let (start, stop) = if let [stop] = *arguments { (0, stop) } else { (cx.int(arguments[0])?, arguments[1]) };
        let step = arguments.get(2).map_or(Ok(1), |&step| cx.int(step))?;
        // An end beyond 64 bits may stand for "no end", as long as no run could get there.
        let endless = stop.clamped().filter(|_| start.unsigned_abs() < 1 << 62 && step.unsigned_abs() < 1 << 16);
        let stop = endless.map_or_else(|| cx.int(stop), Ok)?;
        if step == 0 {
            return cx.fail("the step of a range cannot be 0");
        }
        Ok(Value::of_range(cx.arena.object(Self { start, stop, step })?))
    }

    #[inline]
    pub fn count(&self) -> usize {
        let is_empty = if self.step > 0 { self.start >= self.stop } else { self.start <= self.stop };
        if is_empty { 0 } else { self.start.abs_diff(self.stop).div_ceil(self.step.unsigned_abs()) as usize }
    }

    #[inline]
    pub fn at(&self, at: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(at as i64))
    }

    /// The same for equal ranges.
    pub fn normal(&self) -> [i64; 3] {
        let count = self.count();
        [count as i64, if count > 0 { self.start } else { 0 }, if count > 1 { self.step } else { 0 }]
    }

    pub fn holds(&self, n: i64) -> bool {
        let within = if self.step > 0 { self.start <= n && n < self.stop } else { self.stop < n && n <= self.start };
        within && n.abs_diff(self.start).is_multiple_of(self.step.unsigned_abs())
    }

    pub fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).map(|at| self.at(at) as usize)
    }
}
