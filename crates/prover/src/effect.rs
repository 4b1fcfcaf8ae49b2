//! What a kind of move does to one quantity of a law, in words.

use lastmove_terms::{Formula, Term};

/// The most telling thing that holds of a quantity's `old` and `new` value in every move, such as "lowers `n` by 1".
/// `never` says whether a formula is shown to hold of no move. Only of an amount is it said which way it changes.
pub fn effect(
    name: &str,
    old: &Term,
    new: &Term,
    is_amount: bool,
    never: &mut dyn FnMut(Formula) -> bool,
) -> Option<String> {
    let fall = old - new;
    let within = |least: i128, most: i128| Formula::ge(&fall, least) & Formula::le(&fall, most);
    let mut effects = vec![(within(0, 0), format!("keeps {name}"))];
    if is_amount {
        effects.extend([
            (within(1, 1), format!("lowers {name} by 1")),
            (within(-1, -1), format!("raises {name} by 1")),
            (within(2, 2), format!("lowers {name} by 2")),
            (within(0, 1), format!("lowers {name} by at most 1")),
            (!Formula::divides(2, &fall), format!("changes {name} by an odd amount")),
            (Formula::ge(&fall, 1), format!("lowers {name}")),
            (Formula::le(&fall, -1), format!("raises {name}")),
        ]);
    }
    effects.push((Formula::unequal(old, new), format!("changes {name}")));
    effects.extend(is_amount.then(|| (Formula::ge(&fall, 0), format!("does not raise {name}"))));
    effects.into_iter().find(|(holds, _)| never(!holds)).map(|(_, text)| text)
}
