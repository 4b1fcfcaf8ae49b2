//! Colours that differ in lightness or along the blue-orange axis, which colour-blind readers can tell apart.
//! Vermilion is from Okabe and Ito's palette; the ramps follow ColorBrewer's YlGnBu and Oranges.

use plotters::style::RGBColor;

pub type Colour = RGBColor;

pub const PAPER: Colour = RGBColor(255, 255, 255);
pub const INK: Colour = RGBColor(28, 35, 48);
pub const FAINT_INK: Colour = RGBColor(90, 100, 116);
pub const RULE: Colour = RGBColor(226, 230, 236);

pub const WIN: Colour = RGBColor(219, 233, 246);
pub const LOSS: Colour = RGBColor(213, 94, 0);
pub const DRAW: Colour = RGBColor(37, 52, 120);
pub const UNKNOWN: Colour = RGBColor(160, 160, 160);
pub const ZERO: Colour = RGBColor(178, 182, 190);
pub const NO_VALUE: Colour = RGBColor(70, 66, 62);
pub const POINT: Colour = RGBColor(24, 84, 160);

/// The colour of a value on one side of zero, at `share` of the way from the nearest such value to the farthest.
fn ramp(is_negative: bool, share: f64) -> Colour {
    const ABOVE: [Colour; 5] = [
        RGBColor(237, 246, 215),
        RGBColor(150, 213, 192),
        RGBColor(56, 168, 196),
        RGBColor(34, 94, 168),
        RGBColor(14, 32, 96),
    ];
    const BELOW: [Colour; 5] =
        [RGBColor(253, 208, 162), RGBColor(253, 164, 93), RGBColor(241, 115, 29), LOSS, RGBColor(127, 39, 4)];
    let (stops, at) = (if is_negative { BELOW } else { ABOVE }, share.clamp(0.0, 1.0) * 4.0);
    let stop = (at as usize).min(3);
    mix(stops[stop], stops[stop + 1], at - stop as f64)
}

/// The colour of `value`, among those from `least` to `greatest` on one side of zero.
pub fn shade(value: f64, least: i64, greatest: i64) -> Colour {
    let nearest = if least < 0 { greatest } else { least };
    ramp(least < 0, (value - nearest as f64).abs() / greatest.abs_diff(least).max(1) as f64)
}

/// `under` with `over` laid on it at this opacity.
pub fn mix(under: Colour, over: Colour, opacity: f64) -> Colour {
    let channel = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * opacity).round() as u8;
    RGBColor(channel(under.0, over.0), channel(under.1, over.1), channel(under.2, over.2))
}

/// The colour of text that can be read on `ground`.
pub fn ink_on(RGBColor(red, green, blue): Colour) -> Colour {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1300 { INK } else { PAPER }
}
