//! The mechanisms that the quick and the long checks of joints share.

#![allow(dead_code)]

use passflow::Result;
use passflow::glam::{Quat, Vec2, Vec3};
use passflow::rigid::JointReading;

use crate::yard::Yard;

/// A bar of 2 cm by 2 cm between two points, at a depth of `z`. It has 0.4 kg in a metre.
pub fn bar(name: &str, from: Vec2, to: Vec2, z: f32) -> String {
    let (length, degrees) = (from.distance(to), (to - from).to_angle().to_degrees());
    let middle = from.midpoint(to).extend(z);
    format!(
        "[rigid.{name}]\nshape.box = [{length}, 0.02, 0.02]\nposition = {middle}\nrotation = [0, 0, {degrees}]\n"
    )
}

pub fn joint(name: &str, kind: &str, bodies: [&str; 2], anchor: Vec3, keys: &str) -> String {
    format!("[joint.{name}]\nkind = '{kind}'\nbodies = {bodies:?}\nanchor = {anchor}\n{keys}\n")
}

/// About z.
pub fn hinge(name: &str, bodies: [&str; 2], anchor: Vec2, keys: &str) -> String {
    joint(name, "revolute", bodies, anchor.extend(0.0), &format!("axis = [0, 0, 1]\n{keys}"))
}

/// A level bar of 1 m, on the hinge `it` at one end.
pub fn arm(keys: &str) -> String {
    bar("arm", Vec2::ZERO, Vec2::X, 0.0) + &hinge("it", ["world", "arm"], Vec2::ZERO, keys)
}

impl Yard {
    /// That of the first copy.
    pub fn joint(&mut self, name: &str) -> Result<JointReading> {
        let at = self.world.joint_names().position(|it| it == name).expect(name);
        Ok(self.world.joints(&mut self.gpu)?[at])
    }

    /// Its position now, and after each of `frames` more.
    pub fn course(&mut self, name: &str, frames: usize) -> Result<Vec<f32>> {
        let next = |frame: usize| self.run(frame.min(1)).and_then(|()| self.joint(name));
        (0..=frames).map(next).map(|it| Ok(it?.position)).collect()
    }
}

/// Lets go of a level chain with a load of `ratio` times a link's mass. Returns the most that it stretches, as a share of its
/// length, and the energy that it has gained after the `frames`, as a share of all that its fall can free.
pub fn swing_chain(links: usize, ratio: f32, frames: usize) -> Result<(f32, f64)> {
    let (at, length) = (|link: f32| Vec3::X * 0.1 * link, 0.1 * links as f32);
    let places = Vec::from_iter((0..links).map(|it| at(it as f32 + 0.5).to_array()));
    let mut text = format!(
        "[rigid.chain]\nshape.box = [0.1, 0.02, 0.02]\nmass = 0.1\npositions = {places:?}\n\
        [rigid.load]\nshape.sphere = 0.2\nmass = {}\nposition = [{}, 0, 0]\n",
        0.1 * ratio,
        length + 0.2
    );
    let name = |link: usize| match link {
        0 => "world".into(),
        _ if link > links => "load".into(),
        _ => format!("chain[{}]", link - 1),
    };
    for link in 0..=links {
        let bodies = [name(link), name(link + 1)];
        text += &joint(&link.to_string(), "ball", [&bodies[0], &bodies[1]], at(link as f32), "");
    }
    let mut yard = Yard::new(&text)?;
    let (first, mut stretch) = (yard.total("energy"), 0.0_f32);
    for _ in 0..frames {
        yard.run(1)?;
        let (mut end, mut gaps) = (Vec3::ZERO, 0.0);
        let chain = yard.poses("chain")?.into_iter().map(|it| (it, 0.05));
        for (pose, half) in chain.chain([(yard.poses("load")?[0], 0.2)]) {
            gaps += end.distance(pose.position - pose.rotation * Vec3::X * half);
            end = pose.position + pose.rotation * Vec3::X * half;
        }
        stretch = stretch.max(gaps / length);
    }
    Ok((
        stretch,
        (yard.total("energy") - first) / f64::from(0.981 * (ratio + links as f32 / 2.0) * length),
    ))
}

/// A ragdoll that lies at this `place`, with its head to the `heading`.
pub fn ragdoll(number: usize, place: Vec3, heading: f32) -> String {
    let turn = Quat::from_rotation_y(heading.to_radians()) * Quat::from_rotation_x(1.5);
    let (at, rotation) = (|x, y| place + turn * Vec3::new(x, y, 0.0), 1.5_f32.to_degrees());
    let body = |name: &str, shape: &str, place: Vec3| {
        format!(
            "[rigid.{name}{number}]\nshape.{shape}\nposition = {place}\nrotation = [{rotation}, {heading}, 0]\n"
        )
    };
    let link = |[parent, child]: [&str; 2], kind, anchor, axis: Vec3, most: f32| {
        let [parent, child] = [parent, child].map(|it| format!("{it}{number}"));
        let twist = if kind == "ball" { "twist_limits = [-40, 40]" } else { "" };
        let keys = format!("axis = {}\nlimits = [0, {most}]\n{twist}", turn * axis);
        joint(&child, kind, [&parent, &child], anchor, &keys)
    };
    let mut text = body("torso", "box = [0.3, 0.5, 0.18]", place)
        + &body("head", "sphere = 0.1", at(0.0, 0.37))
        + &link(["torso", "head"], "ball", at(0.0, 0.26), Vec3::Y, 40.0);
    for (side, sign) in [("left", 1.0), ("right", -1.0)] {
        for (limb, x, y, radius, length) in
            [("arm", 0.21, 0.22, 0.045, 0.28), ("leg", 0.085, -0.27, 0.06, 0.4)]
        {
            let [upper, lower] = ["upper", "lower"].map(|it| format!("{side}_{it}_{limb}"));
            let shape =
                format!("capsule = {{ radius = {radius}, length = {} }}", length - 2.0 * radius);
            let down = |lengths: f32| at(sign * x, y - lengths * length);
            text += &(body(&upper, &shape, down(0.5)) + &body(&lower, &shape, down(1.5)));
            text += &link(["torso", &upper], "ball", down(0.0), Vec3::NEG_Y, 80.0);
            text += &link([&upper, &lower], "revolute", down(1.0), Vec3::X, 130.0);
        }
    }
    text
}
