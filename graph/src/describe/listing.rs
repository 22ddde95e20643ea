//! Every batch of a plan, with the barrier before it and the hazards behind that.

use serde_json::{Value, json};

use crate::Issued;
use crate::plan::{Barrier, Cause, Command, Groups, Plan, Reason, Scope, Stages, Step, Work};

/// A barrier, and the passes up to the next one.
fn batches(commands: &[Command]) -> impl Iterator<Item = (&Barrier, &[Command])> {
    let chunks = commands.chunk_by(|_, next| matches!(next, Command::Work { .. }));
    chunks.filter_map(|chunk| match chunk {
        [Command::Barrier(barrier), passes @ ..] => Some((barrier, passes)),
        _ => None,
    })
}

/// Each pass's path and size.
fn passes<'p>(plan: &'p Plan, commands: &'p [Command]) -> impl Iterator<Item = (&'p str, String)> {
    commands.iter().filter_map(|command| {
        let Command::Work { path, work, .. } = command else { return None };
        let size = match work {
            Work::Copy { from, .. } => format!("copies {} bytes", from.bytes),
            Work::Dispatch(dispatch) => match dispatch.groups {
                Groups::Direct(groups) => format!("groups: {}", groups.iter().product::<u32>()),
                Groups::Indirect(_) => "sized on the device".to_owned(),
            },
        };
        Some((plan.paths[*path].as_str(), size))
    })
}

fn hazards(plan: &Plan, barrier: &Barrier) -> Vec<String> {
    let describe = |reason: &Reason| {
        let (waiter, buffer) = (&plan.paths[reason.waiter], &plan.buffer_names[reason.buffer]);
        match reason.cause {
            Cause::ReadAfterWrite => format!("read after write of `{buffer}`, by {waiter}"),
            Cause::WriteAfterRead => format!("write after read of `{buffer}`, by {waiter}"),
            Cause::WriteAfterWrite => format!("write after write of `{buffer}`, by {waiter}"),
            Cause::Reuse => format!("reuse of memory for `{buffer}`, by {waiter}"),
        }
    };
    match &barrier.reasons[..] {
        [] if barrier.after.stages == Stages::HOST => vec!["the host reads the results".to_owned()],
        [] => vec!["any earlier submission".to_owned()],
        reasons => reasons.iter().map(describe).collect(),
    }
}

fn stages(scope: Scope) -> String {
    scope.stages.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join("+")
}

fn totals(plan: &Plan) -> (Issued, usize) {
    let mut issued = Issued::default();
    plan.segments.iter().for_each(|commands| issued.count(Issued::by(commands)));
    let all = plan.segments.iter().flat_map(|commands| batches(commands));
    (issued, all.filter(|(_, passes)| !passes.is_empty()).count())
}

/// The plan for people to read.
pub fn to_text(plan: &Plan) -> String {
    let ((issued, batches), after) = (totals(plan), plan.arenas.iter().sum::<u64>());
    let mut lines = vec![
        format!(
            "{} passes in {batches} batches, with {} barriers",
            issued.dispatches, issued.barriers
        ),
        format!("transient memory: {} bytes before reuse, {after} after", plan.bytes_without_reuse),
    ];
    list_steps(plan, &plan.steps, "", &mut lines);
    lines.join("\n") + "\n"
}

fn list_steps(plan: &Plan, steps: &[Step], indent: &str, lines: &mut Vec<String>) {
    for step in steps {
        match step {
            Step::Replay { body, .. } => {
                lines.push(format!("\n{indent}replayed until its loop ends:"));
                list_steps(plan, body, &format!("{indent}    "), lines);
            }
            Step::Submit(segment) => {
                lines.push(format!("\n{indent}submission {segment}"));
                for (barrier, batch) in batches(&plan.segments[*segment]) {
                    lines.push(format!(
                        "{indent}  barrier {} -> {}",
                        stages(barrier.before),
                        stages(barrier.after)
                    ));
                    lines.extend(
                        hazards(plan, barrier).iter().map(|it| format!("{indent}      {it}")),
                    );
                    lines.extend((!batch.is_empty()).then(|| format!("{indent}  batch")));
                    lines.extend(
                        passes(plan, batch)
                            .map(|(path, size)| format!("{indent}      {path} ({size})")),
                    );
                }
            }
        }
    }
}

/// The plan for programs to read.
pub fn to_json(plan: &Plan) -> String {
    let (issued, batches) = totals(plan);
    let described = json!({
        "passes": issued.dispatches,
        "batches": batches,
        "barriers": issued.barriers,
        "memory": { "before_reuse": plan.bytes_without_reuse, "after_reuse": plan.arenas.iter().sum::<u64>() },
        "steps": steps_json(plan, &plan.steps),
    });
    format!("{described:#}\n")
}

fn steps_json(plan: &Plan, steps: &[Step]) -> Value {
    let batch = |(barrier, batch): (&Barrier, &[Command])| {
        let passes = passes(plan, batch).map(|(path, size)| json!({ "path": path, "size": size }));
        let (before, after) = (stages(barrier.before), stages(barrier.after));
        json!({
            "barrier": { "before": before, "after": after, "hazards": hazards(plan, barrier) },
            "passes": passes.collect::<Value>(),
        })
    };
    let step = |step: &Step| match step {
        Step::Replay { body, .. } => json!({ "replay": steps_json(plan, body) }),
        Step::Submit(segment) => {
            json!({ "batches": batches(&plan.segments[*segment]).map(batch).collect::<Value>() })
        }
    };
    steps.iter().map(step).collect()
}
