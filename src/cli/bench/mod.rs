//! `passflow bench`

mod kernels;
mod measure;
mod report;
mod solvers;
mod workload;

use crate::{DeviceKind, Error, ErrorKind, Gpu, Result};
use clap::{Args, ValueEnum};
use passflow_core::suggest;

use self::measure::measure;
use self::workload::Workload;
use crate::cli::console::{print, say};

#[derive(Args)]
pub struct BenchArgs {
    /// How large the workloads are [default: large, or standard on a software device]
    #[arg(long)]
    size: Option<Size>,
    /// The workloads to run, separated by commas. `copy` always runs, as the measure of bandwidth
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    only: Vec<String>,
    /// The device to run on, by its index or by part of its name [default: the best one]
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Size {
    /// Only enough to check the results
    Small,
    /// The sizes that the peers are measured at
    Standard,
    /// The same with larger solvers, and soft bodies of 680,400 tets
    Large,
    /// The sizes that papers report: 700,000 tets, 250,000 vertices of cloth, 100,000 bodies and ten
    /// million particles
    Huge,
}

impl Size {
    fn pick<T: Copy>(self, choices: [T; 4]) -> T {
        choices[self as usize]
    }
}

pub fn bench(arguments: &BenchArgs) -> Result<()> {
    let mut gpu =
        arguments.device.iter().fold(Gpu::options(), |options, it| options.device(it)).open()?;
    let is_software = gpu.info().kind == DeviceKind::Software;
    let size = arguments.size.unwrap_or(if is_software { Size::Standard } else { Size::Large });
    let mut results = Vec::new();
    for workload in chosen(size, &arguments.only)? {
        say(format_args!("running {}: {}", workload.name, workload.about));
        match measure(&mut gpu, &workload).map_err(|error| error.at(workload.name)) {
            Err(error) if error.kind() == ErrorKind::Limit && arguments.only.is_empty() => {
                say(format_args!("skipped {error}"));
            }
            measured => results.push(measured?),
        }
    }
    match arguments.json {
        true => print(format_args!("{:#}\n", report::json(gpu.info(), size, &results)))?,
        false => print(report::table(gpu.info(), size, &results))?,
    }
    let failed: Vec<_> = results.iter().filter(|it| !it.has_passed()).map(|it| it.name).collect();
    match failed.is_empty() {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::Simulation,
            format!("wrong results from {}", failed.join(", ")),
        )),
    }
}

fn chosen(size: Size, only: &[String]) -> Result<Vec<Workload>> {
    let mut all: Vec<_> = kernels::all(size).into_iter().chain(solvers::all(size)).collect();
    let names = || all.iter().map(|it| it.name);
    if let Some(unknown) = only.iter().find(|name| !names().any(|it| it == *name)) {
        return Err(Error::input(format!("there is no workload `{unknown}`"))
            .help(suggest(unknown, names())));
    }
    all.retain(|it| {
        only.is_empty() || it.name == kernels::COPY || only.iter().any(|name| name == it.name)
    });
    Ok(all)
}
