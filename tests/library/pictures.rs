//! The painter against the geometry of a pinhole camera.

use passflow::glam::{Vec3, Vec4};
use passflow::picture::{Camera, Paint, Painter, Portrait};
use passflow::scene::{Scene, World};
use passflow::{Gpu, Result};

use crate::{assert_near, devices, evaluate};

const SIDE: usize = 100;

/// From 10 m along z, with 50 pixels to the metre at the origin.
fn painter(gpu: &mut Gpu) -> Result<Painter> {
    let painter = Painter::new(gpu, [SIDE as u32; 2], 1)?;
    let camera = Camera::looking(Vec3::Z * 10.0, Vec3::ZERO);
    painter.set_camera(gpu, camera.field_of_view(2.0 * 0.1_f32.atan().to_degrees()))?;
    Ok(painter)
}

fn draw(gpu: &mut Gpu, painter: &Painter) -> Result<Vec<[u8; 4]>> {
    Ok(evaluate(gpu, |g| painter.draw(g))?.into_iter().map(u32::to_le_bytes).collect())
}

#[test]
fn shapes_cover_their_areas_hide_what_is_behind_and_have_soft_edges() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut painter = painter(&mut gpu)?;
    let diamond =
        gpu.upload("diamond", &[Vec4::X, Vec4::Y, Vec4::NEG_X, Vec4::NEG_Y].map(|it| it * 0.9));
    painter.add_mesh(&mut gpu, diamond, &[[0, 1, 2], [0, 2, 3]], Paint::Solid([255, 0, 0]))?;
    let balls =
        gpu.upload("balls", &[Vec4::new(0.0, 0.2, 0.0, 0.0), Vec4::new(0.0, -0.3, -2.0, 0.0)]);
    painter.add_particles(&mut gpu, balls, 0.3, Paint::Solid([0, 255, 0]))?;

    let pixels = draw(&mut gpu, &painter)?;
    let count = |is: fn(&&[u8; 4]) -> bool| pixels.iter().filter(is).count() as f64;
    let ball = std::f64::consts::PI * 15.0 * 15.0;
    assert_near(count(|[r, g, b, _]| g > r && g > b), ball, 0.06);
    assert_near(count(|[r, g, b, _]| r > g && *b < 160), 2.0 * 45.0 * 45.0 - ball, 0.04);
    assert!(count(|[r, _, b, _]| *r > *b && (40..200).contains(b)) > 100.0);
    assert!(pixels[30 * SIDE + 50][1] > 100 && pixels[70 * SIDE + 50][1] < 100);
    Ok(())
}

#[test]
fn a_ball_shades_the_ground_and_shows_its_field() -> Result<()> {
    let mut gpu = devices::open()?;
    let mut painter = painter(&mut gpu)?;
    painter.set_camera(&mut gpu, Camera::looking(Vec3::new(0.0, 10.0, 0.0), Vec3::ZERO))?;
    painter.set_plane(&mut gpu, 0, Vec3::ZERO, Vec3::Y);
    let bare = draw(&mut gpu, &painter)?;
    let (ball, speed) =
        (gpu.upload("ball", &[Vec4::Y * 2.5]), gpu.upload("speed", &[Vec4::X * 3.0]));
    painter.add_particles(&mut gpu, ball, 0.4, Paint::Magnitude(speed, 3.0))?;
    let pixels = draw(&mut gpu, &painter)?;
    let is_shadow = |(now, was): &(&[u8; 4], [u8; 4])| now[0] <= now[2] && now[0] < was[0] - 30;
    assert!((120..260).contains(&pixels.iter().zip(bare).filter(is_shadow).count()));
    let [red, green, blue, _] = pixels[50 * SIDE + 50];
    assert!(red > 200 && green > 200 && blue < 140);
    Ok(())
}

#[test]
fn a_liquid_with_a_surface_is_drawn_as_one_sheet() -> Result<()> {
    let text = "[camera]\nsize = [40, 40]\nposition = [0.1, 0.5, 0.11]\ntarget = [0.1, 0, 0.1]\n\
        [liquid.water]\ndomain = { min = [0, 0, 0], max = [0.2, 0.2, 0.2] }\nsurface = true\n\
        fill = [{ min = [0, 0, 0], max = [0.2, 0.1, 0.2] }]\nparticle_spacing = 0.025";
    let (mut gpu, scene) = (devices::open()?, Scene::parse(text, &[])?);
    let world = World::new(&mut gpu, &scene)?;
    let pixels = Portrait::new(&mut gpu, &scene, &world)?.draw(&mut gpu, &world)?;
    // Particles would show as bumps, each lit from one side.
    let middle = &pixels.as_chunks::<4>().0[40 * 20 + 14..][..12];
    let [red, _, blue, _] = middle[0];
    assert!(blue > red + 50 && middle.iter().all(|it| it[2].abs_diff(blue) < 12), "{middle:?}");
    Ok(())
}
