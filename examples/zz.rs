use passflow::glam::Vec3;
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};
fn v(s: &str) -> Vec3 {
    Vec3::from_slice(&s.split(',').map(|x| x.parse().unwrap()).collect::<Vec<f32>>())
}
fn main() -> Result<()> {
    let a: Vec<String> = std::env::args().collect();
    let sets: Vec<&str> = a[7..].iter().map(|s| s.as_str()).collect();
    let scene = Scene::built_in(&a[1], &sets).or_else(|_| Scene::load(&a[1], &sets))?;
    let gpu = &mut Gpu::open()?;
    let mut w = World::new(gpu, &scene)?;
    let t = std::time::Instant::now();
    let g = w.grab(gpu, v(&a[2]), v(&a[3]))?.unwrap();
    print!("grab {:.0?} ", t.elapsed());
    let p = w.positions(gpu, &g.object)?;
    let i = (0..p.len())
        .min_by(|&a, &b| p[a].distance(g.point).total_cmp(&p[b].distance(g.point)))
        .unwrap();
    let (d, n): (Vec3, usize) = (v(&a[4]), a[5].parse().unwrap());
    w.drag_to(g.point + d)?;
    for f in 1..=n {
        w.step(gpu)?;
        if f % (n / 10) == 0 {
            let q = w.positions(gpu, &g.object)?;
            let ke = w.metrics().find(|m| m.0 == format!("{}.kinetic_energy", g.object)).unwrap().1;
            print!("{:.3}/{:.0e} ", q[i].distance(p[i] + d) / d.length(), ke);
        }
    }
    println!("{} {:?}", a[1], sets);
    if a[6] != "-" {
        let mut portrait = passflow::picture::Portrait::new(gpu, &scene, &w)?;
        let (px, [x, y]) = (portrait.draw(gpu, &w)?, portrait.size());
        image::save_buffer(format!("/tmp/live/{}.png", a[6]), &px, x, y, image::ColorType::Rgba8)
            .unwrap();
    }
    Ok(())
}
