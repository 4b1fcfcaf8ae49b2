//! Draws plots and reads their pixels and text back.

use std::io::Cursor;

use lastmove_game::{Budget, Error, Limit, Outcome};
use lastmove_plot::{Axis, Cell, Format, Plot, Quantity, Wrap};

const LOSS: [u8; 3] = [213, 94, 0];

fn sequence(len: i64, wrap: Option<Wrap>, cell: impl Fn(i64) -> Cell) -> Plot {
    let mut plot = Plot::sequence("title", Axis::new("n", 0..=len - 1), wrap, &Budget::unlimited()).unwrap();
    (0..len).for_each(|n| plot.set(&[n], cell(n)));
    plot
}

fn svg(plot: &Plot) -> String {
    String::from_utf8(plot.render(Format::Svg).unwrap()).unwrap()
}

/// For each row of pixels, how many separate runs have nearly the colour of a loss.
fn runs_of_losses(plot: &Plot) -> Vec<usize> {
    let mut reader = png::Decoder::new(Cursor::new(plot.render(Format::Png).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let line = reader.next_frame(&mut pixels).unwrap().line_size;
    let runs = |row: &[u8]| {
        let lost: Vec<_> = row.chunks(3).map(|pixel| pixel.iter().zip(LOSS).all(|(a, b)| a.abs_diff(b) < 12)).collect();
        lost.windows(2).filter(|pair| !pair[0] && pair[1]).count()
    };
    pixels.chunks(line).map(runs).collect()
}

#[test]
fn two_thin_rays_keep_their_full_colour_in_a_large_map() {
    let mut plot = Plot::map("rays", Axis::new("a", 0..=1999), Axis::new("b", 0..=1999));
    for (a, b) in (0..2000).flat_map(|a| (0..2000).map(move |b| (a, b))) {
        plot.set(&[a, b], Cell::Outcome(Outcome::of(a != b / 2 && a != b)));
    }
    assert!(runs_of_losses(&plot).iter().filter(|&&runs| runs == 2).count() > 1100);
    assert!(svg(&plot).len() < 50_000);
}

#[test]
fn a_strip_lines_its_period_up() {
    let cell = |n| Cell::Outcome(Outcome::of(n < 7 || n % 7 != 3));
    let plot = sequence(7000, Some(Wrap::Detect), cell);
    assert!(svg(&plot).contains("period 7 is seen from n = 4"));
    assert!(runs_of_losses(&plot).iter().all(|&runs| runs <= 1));
    assert_eq!(runs_of_losses(&sequence(140, Some(Wrap::Width(21)), cell)).iter().max(), Some(&3));
    assert!(svg(&sequence(500, None, |n| Cell::Outcome(Outcome::of(n.isqrt().pow(2) != n)))).contains("no period"));
}

#[test]
fn a_million_points_make_a_small_file() {
    let plot = sequence(1_000_000, None, |n| Cell::Value(fastrand::Rng::with_seed(n as u64).i64(0..=n)));
    assert!(svg(&plot).len() < 1 << 20);
}

#[test]
fn scores_below_zero_are_losses_and_zero_is_a_draw() {
    let scores = |wrap| sequence(9, wrap, |n| Cell::Value(n - 3)).showing(Quantity::Score);
    // The legend's swatch, and a dot for each of the three losses.
    assert_eq!(svg(&scores(None)).matches("#D55E00").count(), 4);
    assert!(svg(&scores(None)).contains("below 0, a loss"));
    let strip = svg(&scores(Some(Wrap::Width(3))));
    assert!(strip.contains("0, a draw") && strip.contains("\n-2\n") && !strip.contains("Grundy"), "{strip}");
}

#[test]
fn names_stay_text() {
    let name = "</text><script>&\0\u{ffff}";
    let drawn = svg(&Plot::map(name, Axis::new(name, 0..=9), Axis::new("b", 0..=9)));
    assert_eq!(drawn.matches("&lt;/text&gt;&lt;script&gt;&amp;").count(), 2);
    assert!(!drawn.contains("<script") && !drawn.contains(['\0', '\u{ffff}']));
}

#[test]
fn extreme_ranges_and_values_are_drawn() {
    let cells = [Cell::Value(i64::MIN), Cell::Value(i64::MAX), Cell::Unknown, Cell::Outcome(Outcome::Draw)];
    for (first, last) in [(0, 0), (-3, 3), (i64::MAX - 3, i64::MAX), (i64::MIN, i64::MIN + 3)] {
        let axis = || Axis::new("n", first..=last);
        for (wrap, count) in [None, Some(Wrap::Detect), Some(Wrap::Width(usize::MAX))]
            .into_iter()
            .flat_map(|wrap| [(wrap, 0), (wrap, 4)])
        {
            let mut line = Plot::sequence("", axis(), wrap, &Budget::unlimited()).unwrap();
            let mut map = Plot::map("", axis(), Axis::new("m", i64::MIN..=i64::MAX));
            for (n, cell) in (first..=last).zip(cells).take(count) {
                line.set(&[n], cell);
                map.set(&[n, n], cell);
            }
            assert!(svg(&line).ends_with("</svg>\n") && svg(&map).ends_with("</svg>\n"));
        }
    }
}

#[test]
fn a_sequence_counts_against_the_budget() {
    let plot = Plot::sequence("", Axis::new("n", 0..=1 << 20), None, &Budget::new(None, 1 << 20));
    assert_eq!(plot.err(), Some(Error::Limit(Limit::Memory)));
}

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let plot = sequence(10, None, Cell::Value);
    let path = |name| folder.path().join(name);
    std::fs::create_dir(path("taken.png")).unwrap();
    for refused in ["plot.jpg", "taken.png"] {
        assert!(plot.save(&path(refused)).unwrap_err().to_string().contains(refused));
    }
    plot.save(&path("plot.SVG")).unwrap();
    assert_eq!(std::fs::read_to_string(path("plot.SVG")).unwrap(), svg(&plot));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
