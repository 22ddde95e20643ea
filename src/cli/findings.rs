//! What a run's metrics add up to, to be said at its end.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Findings {
    /// By object, as are the others.
    capped_steps: BTreeMap<String, f64>,
    crossings: BTreeMap<String, Crossings>,
    has_counted_crossings: bool,
    /// The frames that had too few substeps, and the most that any needed.
    hurried: BTreeMap<String, (usize, f64)>,
    withheld: BTreeMap<String, f64>,
    escaped: BTreeMap<String, f64>,
    started_overlapping: BTreeMap<String, f64>,
}

struct Crossings {
    first_frame: usize,
    last_frame: usize,
    most: f64,
}

impl Findings {
    /// Takes in the `metrics` of a frame.
    pub fn watch<'a>(&mut self, frame: usize, metrics: impl Iterator<Item = (&'a str, f64)>) {
        for (name, value) in metrics {
            let Some((object, quantity)) = name.rsplit_once('.') else { continue };
            self.has_counted_crossings |= quantity == "intersections";
            match quantity {
                "capped_steps" if value > 0.0 => {
                    *self.capped_steps.entry(object.into()).or_default() += value
                }
                "needed_substeps" if value > 0.0 => {
                    let (frames, most) = self.hurried.entry(object.into()).or_default();
                    (*frames, *most) = (*frames + 1, most.max(value));
                }
                "withheld" if value > 0.0 => drop(self.withheld.insert(object.into(), value)),
                "escaped" if value > 0.0 => drop(self.escaped.insert(object.into(), value)),
                "overlapping" if value > 0.0 && frame == 1 => {
                    self.started_overlapping.insert(object.into(), value);
                }
                "intersections" if value > 0.0 => {
                    let first = Crossings { first_frame: frame, last_frame: frame, most: value };
                    let found = self.crossings.entry(object.into()).or_insert(first);
                    (found.last_frame, found.most) = (frame, found.most.max(value));
                }
                _ => {}
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let capped = self.capped_steps.iter().map(|(object, steps)| {
            format!("note: {object}: {steps} steps reached `iterations` before `tolerance`")
        });
        let crossed = self.crossings.iter().map(|(object, Crossings { first_frame, last_frame, most })| {
            format!("warning: {object}: up to {most} intersections, from frame {first_frame} to frame {last_frame}")
        });
        let hurried = self.hurried.iter().map(|(object, (frames, most))| {
            format!("warning: {object}: {frames} frames reached the cap on substeps, and needed up to {most}; raise `max_substeps` or `substeps`")
        });
        let withheld = self.withheld.iter().map(|(object, count)| {
            format!("warning: {object}: the emitters had no room for {count} particles; raise `capacity`, or add a drain")
        });
        let escaped = self.escaped.iter().map(|(object, count)| {
            format!("warning: {object}: particles escaped into a solid {count} times, and were put back; does a collider squeeze the liquid?")
        });
        let overlapping = self.started_overlapping.iter().map(|(object, count)| {
            format!("warning: {object}: {count} of its bodies started overlapping something, and were eased apart")
        });
        let is_clear = self.has_counted_crossings && self.crossings.is_empty();
        capped
            .chain(hurried)
            .chain(withheld)
            .chain(escaped)
            .chain(overlapping)
            .chain(crossed)
            .chain(is_clear.then(|| "check: no intersections in any frame".into()))
    }
}
