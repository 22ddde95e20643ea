//! A fabric's curve, from a table as a testing machine or a spreadsheet saves it.

mod columns;
mod rows;
mod units;

use std::path::Path;

use passflow_core::{Error, Result};
use passflow_solvers::cloth::Curve;

use self::columns::Column;
use self::rows::{Row, number};
use self::units::Unit;

/// Elastane stretches by up to this. Past the second, a strain with no unit is more likely in percent.
const MOST_STRAIN: [f32; 2] = [8.0, 3.0];
/// In N/m: a hundredth of a stocking's, and ten times that of a carbon weave.
const STIFFNESSES: [f32; 2] = [0.1, 1e9];

/// Reads a strain-stress curve from a CSV file.
///
/// Titles may come first, and a header, which may name the two columns among more and give their units. With
/// none, they are a strain and then a stress in N/m. Cells may be split by commas, semicolons, tabs or spaces,
/// and numbers may have decimal commas.
///
/// # Errors
/// If the file cannot be read, a unit needs the specimen's size, a cell is not a number, or the points make no
/// fabric's curve. The message gives the line.
pub fn load_curve(path: impl AsRef<Path>) -> Result<Curve> {
    read_curve(path.as_ref()).map(|it| it.0)
}

/// The same, with a line that says how it was read.
pub(crate) fn read_curve(path: &Path) -> Result<(Curve, String)> {
    parse(&path.display().to_string(), &super::read_text(path)?)
}

fn parse(name: &str, text: &str) -> Result<(Curve, String)> {
    let at = |row: &Row, error: Error| error.at(format_args!("{name}:{}", row.line));
    let rows = rows::split(text);
    let (heading, data) = divide(&rows).map_err(|error| error.at(name))?;
    let all = match heading {
        [header, units @ ..] => Column::all_of(header, units),
        [] => data[0].filled().map(Column::untitled).collect(),
    };
    let columns =
        columns::choose(&all).map_err(|it| at(heading.first().unwrap_or(&data[0]), it))?;
    let width = heading.first().unwrap_or(&data[0]).cells.len();
    let data = Vec::from_iter(data.iter().filter(|row| {
        row.filled().any(|at| at >= width || columns.iter().any(|it| it.index == at))
    }));
    let cells = data.iter().flat_map(|row| columns.iter().map(|it| row.cell(it.index)));
    let has_points = cells.clone().any(|it| it.contains('.'));

    let point = |row: &Row| {
        if let Some(last) = row.filled().last().filter(|&it| it >= width) {
            let error = Error::input(format!("expected {width} cells, but found {}", last + 1));
            return Err(error.help("with decimal commas, split the cells by semicolons"));
        }
        let [strain, stress] = columns.each_ref().map(|it| value(row, it, has_points));
        Ok([strain?, stress?])
    };
    let points = data.iter().map(|row| point(row).map_err(|error| at(row, error)));
    let points = points.collect::<Result<Vec<_>>>()?;
    if let Some((index, fault)) = Curve::first_fault(&points) {
        return Err(at(data[index], Error::input(fault)));
    }
    let curve = Curve::from_points(&points).map_err(|error| error.at(name))?;
    let ([strain, stress], [most_strain, most_stress]) = (&columns, points[points.len() - 1]);
    let reading = format!(
        "{} points, with strains up to {}% from {} and stresses up to {most_stress} N/m from {}",
        points.len(),
        (1e4 * most_strain).round() / 1e2,
        strain.describe(),
        stress.describe()
    );
    if !is_of_fabric(&points, strain.unit.is_some() || { cells }.any(|it| it.ends_with('%'))) {
        let help =
            "name the columns and their units in a header, such as `strain (%), force (N/mm)`";
        return Err(Error::input(format!("no fabric has this curve: {reading}"))
            .help(help)
            .at(name));
    }
    Ok((curve, reading))
}

/// The header and its rows of units, and the rows of data. Titles and closing remarks are left out.
fn divide(rows: &[Row]) -> Result<(&[Row], &[Row])> {
    let rows = &rows[rows.iter().position(columns::is_header).unwrap_or(0)..];
    let is_point = |row: &Row| row.numbers() > 1;
    let (first, last) = (rows.iter().position(is_point).zip(rows.iter().rposition(is_point)))
        .ok_or_else(|| Error::input("there is no row of two numbers, a strain and a stress"))?;
    let has_unit =
        |row: &Row| row.cells.iter().any(|it| number(it).is_none() && Unit::parse(it).is_some());
    // A row between the header and the first good point is a damaged point, not a title.
    let start =
        rows[..first].iter().rposition(|it| it.is_text() || has_unit(it)).map_or(0, |it| it + 1);
    let is_wide = |it: &Row| it.filled().count() > 1;
    let header = (rows[..start].iter().rposition(columns::is_header))
        .or(start.checked_sub(1).filter(|&it| is_wide(&rows[it])));
    let end =
        last + 1 + rows[last + 1..].iter().rposition(|it| !it.is_text()).map_or(0, |it| it + 1);
    Ok((&rows[header.unwrap_or(start)..start], &rows[start..end]))
}

/// As a strain, or in N/m. Other numbers may have decimal points.
fn value(row: &Row, column: &Column, has_points: bool) -> Result<f32> {
    let cell = row.cell(column.index);
    let unit = if cell.ends_with('%') { Some(Unit::Share(1e-2)) } else { column.unit };
    match number(cell) {
        Some(_) if has_points && cell.contains(',') => {
            let error = Error::input(format!("`{cell}` is ambiguous: numbers have both . and ,"));
            Err(error.help("save them without thousands separators"))
        }
        Some(value) => Ok(unit.map_or(value, |it| it.convert(value)) as f32),
        None if rows::is_error(cell) => {
            Err(Error::input(format!("`{cell}` is a spreadsheet's error"))
                .help("mend that cell, or delete its row"))
        }
        None if cell.is_empty() => {
            Err(Error::input(format!("{} has no number", column.describe())))
        }
        None => Err(Error::input(format!("expected a number, but found `{cell}`"))),
    }
}

fn is_of_fabric(points: &[[f32; 2]], has_unit: bool) -> bool {
    let [strain, stress] = points[points.len() - 1];
    let is_stretch_ratio = points.iter().all(|it| it[0] >= 1.0 || it[0] == 0.0);
    strain <= MOST_STRAIN[usize::from(!has_unit)]
        && !is_stretch_ratio
        && (STIFFNESSES[0]..=STIFFNESSES[1]).contains(&(stress / strain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheets_files_give_the_clean_files_curve() -> Result<()> {
        let clean = Curve::from_points(&[[0.01, 1.5], [0.025, 1200.0]])?;
        for text in [
            "0.01,1.5\n0.025,1200",
            "Wool, 2026\n\nElongation,Force\r\n0,0\r\n,\r\n\"0.01\", 1.5,\r\n0.025,1.2e3\r\n# end 1;2",
            "sep=;\nstrain;stress\n0,01;1,5\n0,025;1200\n",
            "\"0,01\",\"1,5\"\r\"0,025\",1200",
            "  0.01   1.5\n  0.025  1200",
            "FORCE (N/m)\tStrain (%)\n1.5\t1\n1200\t2.5",
            "run,elongation,force,note\n1,0.01,1.5,a\n2,0.025,1200,b",
            "1%,1.5\n2.5 %,1200",
            ",strain,stress\n0,0.01,1.5\n1,0.025,1200",
            "Force,Strain\n(N/m),(mm/mm)\n1.5,0.01\n1200,0.025",
            "Strain;Load\n1;N/cm\n0,01;0,015\n0,025;12\nEnd of test",
            "Gauge,200,50\nTime (s),Extension (mm),Load (N),Strain [%],F/b [N/mm]\n0.1,2,,1,0.0015\n0.2,5,60,2.5,1.2\n0.3,,,,",
            "Dehnung in %;Kraft in N/5 cm\n1;0,075\n2,5;60",
            "# strain_pct force_kN_per_m\n#0.5 1\n1 0.0015\n2.5 1.2",
            "Force (N/50mm)  Strain (%)\n0.075 1\n60 2.5",
            "Strain（％）,Force（N／m） (warp)\n1,1.5\n2.5,1200",
            "N/m,%\n1.5,1\n1200,2.5",
            "Stress, strain of wool\nx,force (N m-1),strain 1\nA,1.5,0.01\nB,1200,0.025",
        ] {
            assert_eq!(parse("a.csv", text).map_err(|it| it.at(text))?.0, clean, "{text}");
        }
        Ok(())
    }

    #[test]
    fn faults_are_given_with_their_lines() {
        for (text, expected) in [
            ("e,f\n\n0.01,2\n0.02,1", "a.csv:4: the curve must not decrease"),
            ("0.02,1\n0.01,2", "a.csv:2: the points must be sorted"),
            ("0,01,1,5", "a.csv:1: nothing says which of the 4 columns"),
            ("strain,stress\n0,01,1,5", "a.csv:2: expected 2 cells, but found 4"),
            ("strain,stress\n0.01,1\n#REF!,5", "a.csv:3: `#REF!` is a spreadsheet's error"),
            ("strain,stress\n#N/A,#N/A\n0.01,1", "a.csv:2: `#N/A` is a spreadsheet's error"),
            ("strain,stress\n0.01,1\n0.02,", "a.csv:3: `stress` has no number"),
            ("Elongation (mm),Force (N/m)\n2,1", "a.csv:1: `Elongation (mm)` is a length"),
            ("Strain,Force\n%,N\n2,1", "a.csv:1: `Force N` is a whole force"),
            ("Strain,Stress (N/mm²)\n0.1,1", "a.csv:1: `Stress (N/mm²)` is a force per area"),
            ("Strain,Stress cN/tex\n0.1,1", "a.csv:1: `Stress cN/tex` is not in a unit"),
            ("Strain,Force (kp)\n0.1,1", "a.csv:1: `Force (kp)` is not in a unit"),
            (
                "strain,weft force,warp force\n0.1,1,2",
                "a.csv:1: both `weft force` and `warp force`",
            ),
            ("0.5,5\n2,12\n5,40", "a.csv: no fabric has this curve"),
            ("stretch,force\n1,0\n1.1,40", "a.csv: no fabric has this curve"),
            ("0.1,0.0012\n0.2,0.014", "a.csv: no fabric has this curve"),
            ("0,01;1\n0,02;1.200", "a.csv:1: `0,01` is ambiguous"),
            ("0.01,n/a\n0.02,3", "a.csv:1: expected a number, but found `n/a`"),
            ("0.01,1\n0.02,nan", "a.csv:2: the numbers must be finite"),
            ("e,f\nn/a,1\n0.02,3", "a.csv:2: expected a number"),
            ("weft,2", "a.csv: there is no row of two numbers"),
            ("0,0", "a.csv: a curve needs a point"),
        ] {
            let message = parse("a.csv", text).unwrap_err().to_string();
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
