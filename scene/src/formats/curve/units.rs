//! The units that testing machines write.

/// In N.
const FORCES: [(&[&str], f64); 8] = [
    (&["n", "newton", "newtons"], 1.0),
    (&["kn"], 1e3),
    (&["dan"], 10.0),
    (&["cn"], 1e-2),
    (&["mn"], 1e-3),
    (&["gf", "g"], 9.80665e-3),
    (&["kgf", "kg"], 9.80665),
    (&["lbf", "lb", "lbs"], 4.448_221_6),
];
/// In m.
const LENGTHS: [(&[&str], f64); 5] = [
    (&["m", "metre", "meter"], 1.0),
    (&["cm"], 1e-2),
    (&["mm"], 1e-3),
    (&["µm", "μm", "um"], 1e-6),
    (&["in", "inch"], 0.0254),
];
const SHARES: [(&[&str], f64); 4] = [
    (&["1", "-", "–", "ratio", "fraction"], 1.0),
    (&["%", "percent", "pct"], 1e-2),
    (&["‰"], 1e-3),
    (&["µε", "με", "microstrain"], 1e-6),
];
/// In radians.
const ANGLES: [(&[&str], f64); 2] = [
    (&["rad", "radians"], 1.0),
    (&["°", "deg", "degree", "degrees"], std::f64::consts::PI / 180.0),
];

/// Those that a curve can be in have their size in SI units.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Share(f64),
    Angle(f64),
    ForcePerWidth(f64),
    Length,
    Force,
    Pressure,
    Unknown,
}

impl Unit {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_matches(['(', ')', '[', ']', ' ']).to_lowercase();
        let mut text = text.replace("_", " ").replace(" per ", "/");
        if let Some(product) = ["^-1", "-1", "⁻¹"].iter().find_map(|it| text.strip_suffix(it)) {
            text = product.replacen(['·', '*', '.', ' '], "/", 1);
        }
        let text = text.replace(' ', "");
        let Some((above, below)) = text.split_once('/') else {
            let is_pressure = ["pa", "kpa", "mpa", "gpa", "psi", "ksi"].contains(&text.as_str());
            return (size(&SHARES, &text).map(Self::Share))
                .or(size(&ANGLES, &text).map(Self::Angle))
                .or(length(&text).map(|_| Self::Length))
                .or(size(&FORCES, &text).map(|_| Self::Force))
                .or(is_pressure.then_some(Self::Pressure));
        };
        let is_area =
            below.strip_suffix(['2', '²']).and_then(|it| length(it.trim_end_matches('^')));
        match (size(&FORCES, above), length(below)) {
            (Some(force), Some(width)) => Some(Self::ForcePerWidth(force / width)),
            (Some(_), None) if text == "n/a" => None,
            (Some(_), None) => Some(is_area.map_or(Self::Unknown, |_| Self::Pressure)),
            (None, gauge) => Some(Self::Share(length(above)? / gauge?)),
        }
    }

    /// The unit in a column's title: in brackets, or at its end.
    pub fn in_title(title: &str) -> Option<Self> {
        let bracketed =
            || title.split(['(', '[']).skip(1).filter_map(|it| it.split([')', ']']).next());
        let starts = title.match_indices([' ', '_', ',', '/', ':']).map(|it| it.0 + 1);
        // A number at the end of a title only counts the columns.
        let ends = [0].into_iter().chain(starts).map(|at| &title[at..]).filter(|it| *it != "1");
        (bracketed().find_map(Self::parse))
            .or(bracketed().any(|it| it.contains('/')).then_some(Self::Unknown))
            .or(title.contains('%').then_some(Self::Share(1e-2)))
            .or_else(|| { ends }.find_map(Self::parse))
            .or(title.to_lowercase().contains("percent").then_some(Self::Share(1e-2)))
            .or_else(|| bracketed().find_map(Self::unless_remark))
    }

    /// For other `text` that stands where a unit would.
    pub fn unless_remark(text: &str) -> Option<Self> {
        let remarks =
            ["weft", "warp", "shear", "wale", "course", "mean", "average", "sample", "u·v"];
        (!text.trim().is_empty() && !remarks.iter().any(|it| text.to_lowercase().contains(it)))
            .then_some(Self::Unknown)
    }

    /// A `value` in it as a strain, or in N/m.
    pub fn convert(self, value: f64) -> f64 {
        match self {
            Self::Share(size) | Self::ForcePerWidth(size) => value * size,
            Self::Angle(size) => (value * size).sin(),
            _ => value,
        }
    }
}

fn size(table: &[(&[&str], f64)], name: &str) -> Option<f64> {
    table.iter().find(|it| it.0.contains(&name)).map(|it| it.1)
}

/// In m. It may have a count, as the 5 cm of a test strip does.
fn length(text: &str) -> Option<f64> {
    let name = text.trim_start_matches(|it: char| it.is_ascii_digit() || ".,".contains(it));
    let count = &text[..text.len() - name.len()];
    let count = if count.is_empty() { 1.0 } else { count.replace(',', ".").parse().ok()? };
    Some(count * size(&LENGTHS, name)?).filter(|&it| it > 0.0)
}
