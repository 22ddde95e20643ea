//! Which columns of a table hold a curve, and in what units.

use passflow_core::{Error, Result};

use super::rows::Row;
use super::units::Unit;

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Strain,
    Stress,
}

impl Quantity {
    fn named_by(title: &str) -> Option<Self> {
        let title = title.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|it| title.contains(it));
        let of_strain = [
            "strain",
            "elong",
            "extension",
            "stretch",
            "displacement",
            "angle",
            "dehnung",
            "allong",
        ];
        let of_stress = ["stress", "force", "load", "tension", "kraft", "spannung"];
        has(&of_strain).then_some(Self::Strain).or(has(&of_stress).then_some(Self::Stress))
    }

    fn word(self) -> &'static str {
        if self == Self::Strain { "strain" } else { "stress" }
    }

    fn can_be_in(self, unit: Unit) -> bool {
        match self {
            Self::Strain => matches!(unit, Unit::Share(_) | Unit::Angle(_)),
            Self::Stress => matches!(unit, Unit::ForcePerWidth(_)),
        }
    }
}

#[derive(Clone)]
pub(super) struct Column {
    pub index: usize,
    /// With its unit. It is empty if there is no header.
    title: String,
    pub unit: Option<Unit>,
}

impl Column {
    /// Those of a `header`, under which there may be rows of `units`.
    pub fn all_of(header: &Row, units: &[Row]) -> Vec<Self> {
        let column = |index| {
            let below = units.iter().map(|it| it.cell(index)).filter(|it| !it.is_empty());
            let title =
                Vec::from_iter([header.cell(index)].into_iter().chain(below.clone())).join(" ");
            let unit = (below.clone().find_map(Unit::parse).or(Unit::in_title(&title)))
                .or({ below }.find_map(Unit::unless_remark));
            Self { index, title, unit }
        };
        header.filled().map(column).collect()
    }

    pub fn untitled(index: usize) -> Self {
        Self { index, title: String::new(), unit: None }
    }

    pub fn describe(&self) -> String {
        match self.title.as_str() {
            "" => format!("column {}", self.index + 1),
            title => format!("`{title}`"),
        }
    }

    fn quantity(&self) -> Option<Quantity> {
        let is_per_width = self.unit.is_some_and(|it| Quantity::Stress.can_be_in(it));
        Quantity::named_by(&self.title).or(is_per_width.then_some(Quantity::Stress))
    }

    fn require_unit_of(self, quantity: Quantity) -> Result<Self> {
        let (fault, help) = match (quantity, self.unit.filter(|&it| !quantity.can_be_in(it))) {
            (_, None) => return Ok(self),
            (Quantity::Strain, Some(Unit::Length)) => (
                "is a length, and a strain needs the specimen's size too",
                "divide it by the gauge length",
            ),
            (Quantity::Stress, Some(Unit::Force)) => (
                "is a whole force, and a stress needs the specimen's size too",
                "divide it by the width, or give that in its unit, as in N/5cm",
            ),
            (Quantity::Stress, Some(Unit::Pressure)) => (
                "is a force per area, and a fabric's stress needs the specimen's size too",
                "multiply it by the thickness, for N/m",
            ),
            (Quantity::Strain, _) => ("is not in a unit of strain", "give it in % or mm/mm"),
            (Quantity::Stress, _) => {
                ("is not in a unit of force per width", "give it in N/m, N/mm, N/cm or N/5cm")
            }
        };
        Err(Error::input(format!("{} {fault}", self.describe())).help(help))
    }
}

/// Whether it names both a strain and a stress.
pub(super) fn is_header(row: &Row) -> bool {
    let names = |quantity| row.cells.iter().any(|it| Quantity::named_by(it) == Some(quantity));
    row.is_text() && names(Quantity::Strain) && names(Quantity::Stress)
}

/// The strain's and the stress's.
pub(super) fn choose(all: &[Column]) -> Result<[Column; 2]> {
    let other =
        |taken: &Column| all.iter().find(|it| it.index != taken.index).unwrap_or(taken).clone();
    let [strain, stress] = match (find(all, Quantity::Strain)?, find(all, Quantity::Stress)?, all) {
        (Some(strain), Some(stress), _) => [strain.clone(), stress.clone()],
        (Some(strain), None, [_, _]) => [strain.clone(), other(strain)],
        (None, Some(stress), [_, _]) => [other(stress), stress.clone()],
        (None, None, [first, second])
            if second.unit.is_some_and(|it| Quantity::Strain.can_be_in(it)) =>
        {
            [second.clone(), first.clone()]
        }
        (None, None, [first, second]) => [first.clone(), second.clone()],
        _ => {
            let message = format!(
                "nothing says which of the {} columns are the strain and the stress",
                all.len()
            );
            let help = "name them `strain` and `force` in a header; with decimal commas, split the cells by semicolons";
            return Err(Error::input(message).help(help));
        }
    };
    Ok([strain.require_unit_of(Quantity::Strain)?, stress.require_unit_of(Quantity::Stress)?])
}

/// One in a fitting unit comes first, and then one with none.
fn find(all: &[Column], quantity: Quantity) -> Result<Option<&Column>> {
    let rank = |it: &Column| it.unit.map_or(1, |it| if quantity.can_be_in(it) { 0 } else { 2 });
    let mut named = Vec::from_iter(all.iter().filter(|it| it.quantity() == Some(quantity)));
    named.sort_by_key(|it| rank(it));
    match named[..] {
        [first, second, ..] if rank(first) == rank(second) && rank(first) < 2 => {
            let message = format!(
                "both {} and {} could be the {}",
                first.describe(),
                second.describe(),
                quantity.word()
            );
            Err(Error::input(message).help("give each curve a file of its own"))
        }
        _ => Ok(named.first().copied()),
    }
}
