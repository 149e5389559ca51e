//! Draws people, bots and zombies as animated figures.

use super::{
    VoxelView,
    boxes::{self, Coat},
    mesher::sky_at,
};
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use warpback_core::{
    Seat,
    math::{Vec2, Vec3, sin},
};
use warpback_games::voxel::{
    Figure, Land, Voxel, cast,
    tuning::{FIGURE_SIGHT, ZOMBIE_HEALTH},
};
use warpback_web::{Camera, Colour, Frame, Pen, Quads, Scene, View};

const SWING_SECONDS: f32 = 0.3;
const FLASH_SECONDS: f32 = 0.25;
const FALL_SECONDS: f32 = 0.35;
/// Beyond this many metres, a figure is drawn without a face.
const FACE_SIGHT: f32 = 28.0;
/// Beyond this many metres, a figure is drawn without a label.
const NAME_SIGHT: f32 = 36.0;
const LABEL_COLUMNS: usize = 16;
const SKINS: [u32; 4] = [0xffd9b0, 0xe0a878, 0xa8714a, 0xf2c49a];
const HAIR: [u32; 5] = [0x35283a, 0x7a4426, 0xe8c060, 0x2c3468, 0xc9573a];

/// One figure's animation state. Times are in the scene's seconds.
#[derive(Clone)]
pub struct Walker {
    pub id: u16,
    life: u32,
    pub feet: Vec3,
    pub yaw: f32,
    /// The phase of the legs' swing, in radians.
    stride: f32,
    /// The width of the legs' swing, from 0 to 1.
    pace: f32,
    /// The figure's scale, which grows from 0 to 1 when it first appears.
    grown: f32,
    /// How far the figure has toppled, from 0 to 1, once it is dead.
    fallen: f32,
    pub swung_at: f32,
    pub hurt_at: f32,
}

/// The walkers in order of id, which is also the order of the game state's figures.
#[derive(Default)]
pub struct Walkers(Vec<Walker>);

impl Walkers {
    pub fn get(&mut self, id: u16) -> Option<&mut Walker> {
        self.0.iter_mut().find(|walker| walker.id == id)
    }

    pub fn first(&self) -> Option<&Walker> {
        self.0.first()
    }

    /// Moves each walker to where its figure was at the room's tick `shown`, and advances its animation.
    pub fn follow(&mut self, scene: &Scene<Voxel>, shown: f64) {
        let (old, seconds) = (std::mem::take(&mut self.0), scene.frame_seconds());
        for figure in &scene.game().figures {
            let (feet, known) =
                (figure.feet_at(shown), old.binary_search_by_key(&figure.id, |walker| walker.id));
            let known =
                known.ok().map(|index| old[index].clone()).filter(|walker| walker.life == figure.life);
            let mut walker = known.unwrap_or_else(|| Walker::new(figure, feet));
            let walked = (feet - std::mem::replace(&mut walker.feet, feet)).with_y(0.0).length();
            walker.stride = (walker.stride + walked * 2.9) % TAU;
            walker.pace += ((walked / seconds.max(0.001) / 3.0).min(1.0) - walker.pace) * scene.ease(0.08);
            walker.yaw += ((figure.yaw() - walker.yaw + PI).rem_euclid(TAU) - PI) * scene.ease(0.05);
            walker.grown = (walker.grown + seconds * 4.0).min(1.0);
            walker.fallen =
                if figure.health == 0 { (walker.fallen + seconds / FALL_SECONDS).min(1.0) } else { 0.0 };
            self.0.push(walker);
        }
    }

    /// Builds every figure but the player's own, which is their ghost.
    pub fn build(&self, quads: &mut Quads, scene: &Scene<Voxel>, camera: &Camera) {
        for (walker, figure) in self.others(scene) {
            let away = walker.feet.distance(camera.eye);
            if !is_inside(walker, camera) && camera.shows(walker.feet + Vec3::Y, Vec3::splat(1.6)) {
                let sky = sky_at(&scene.game().land, walker.feet + Vec3::Y).max(90);
                walker.build(quads, Outfit::of(figure, sky), away, scene.seconds());
            }
        }
    }

    /// Builds the player at their client-side position, with the gait of their ghost.
    pub fn build_own(
        &self,
        quads: &mut Quads,
        scene: &Scene<Voxel>,
        camera: &Camera,
        (feet, yaw): (Vec3, f32),
    ) {
        let mut all = self.0.iter().zip(&scene.game().figures);
        let Some((ghost, figure)) = all.find(|(walker, _)| scene.seat() == Some(Seat(walker.id))) else {
            return;
        };
        let walker = Walker { feet, yaw, ..ghost.clone() };
        if !is_inside(&walker, camera) {
            walker.build(quads, Outfit::of(figure, 255), 0.0, scene.seconds());
        }
    }

    pub fn build_ghost(&self, quads: &mut Quads, scene: &Scene<Voxel>, camera: &Camera) {
        let own = self.0.iter().find(|walker| scene.seat() == Some(Seat(walker.id)));
        if let Some(walker) = own.filter(|walker| !is_inside(walker, camera)) {
            let (glow, eyes) = (Coat::cloth(Colour::TEAL, 255), Coat::glowing(Colour::PAPER));
            let outfit = Outfit { skin: glow, hair: glow, shirt: glow, legs: glow, eyes, reaches: false };
            Walker { grown: 1.04, ..walker.clone() }.build(quads, outfit, 0.0, scene.seconds());
        }
    }

    /// Draws names over people, and the remaining hit points over zombies that have been hit.
    pub fn label(&self, pen: &Pen, scene: &Scene<Voxel>, camera: &Camera) {
        for (walker, figure) in self.others(scene).filter(|(_, figure)| figure.health > 0) {
            let top = walker.feet + Vec3::Y * 2.05;
            let away = top.distance(camera.eye);
            let has_label = !figure.is_zombie() || figure.health < ZOMBIE_HEALTH;
            let Some(at) = camera.project(top).filter(|_| has_label && away < NAME_SIGHT) else { continue };
            if is_hidden(&scene.game().land, camera.eye, top - Vec3::Y * 0.5) {
                continue;
            } else if !figure.is_zombie() {
                let name = scene.label(Seat(figure.id), LABEL_COLUMNS);
                pen.faded((NAME_SIGHT - away) / 6.0, || {
                    pen.text(&name, at, 10.0 + 24.0 / away.max(3.0), Colour::PAPER)
                });
                continue;
            }
            for point in 0..ZOMBIE_HEALTH {
                let centre = at + Vec2::X * (f32::from(point) - 1.0) * 15.0;
                pen.disc(centre, 7.0, Colour::INK.alpha(0.8));
                pen.disc(centre, 5.0, Colour::VERMILION.alpha(f32::from(point < figure.health)));
            }
        }
    }

    fn others<'a>(&'a self, scene: &Scene<'a, Voxel>) -> impl Iterator<Item = (&'a Walker, &'a Figure)> {
        let own = scene.seat();
        self.0.iter().zip(&scene.game().figures).filter(move |(walker, _)| own != Some(Seat(walker.id)))
    }
}

fn is_inside(walker: &Walker, camera: &Camera) -> bool {
    (walker.feet + Vec3::Y * 1.4).distance(camera.eye) < 0.6
}

fn is_hidden(land: &Land, eye: Vec3, point: Vec3) -> bool {
    let (way, distance) = (point - eye).normalize_and_length();
    cast(eye, way, distance, |cell| land.block(cell).is_solid()).is_some()
}

#[derive(Clone, Copy)]
struct Outfit {
    skin: Coat,
    hair: Coat,
    shirt: Coat,
    legs: Coat,
    eyes: Coat,
    /// True if the arms are held out in front, as a zombie's are.
    reaches: bool,
}

impl Outfit {
    fn of(figure: &Figure, sky: u8) -> Self {
        let (cloth, id) = (|rgb| Coat::cloth(Colour::hex(rgb), sky), usize::from(figure.id));
        if figure.is_zombie() {
            let (shirt, eyes) =
                (cloth([0x6a4a94, 0x4a5a80, 0x7a4660][id % 3]), Coat::glowing(Colour::VERMILION));
            return Self {
                skin: cloth(0x8cc4a0),
                hair: cloth(0x2c4a48),
                shirt,
                legs: cloth(0x35304f),
                eyes,
                reaches: true,
            };
        }
        Self {
            skin: Coat::plain(Colour::hex(SKINS[id % SKINS.len()]), sky),
            hair: cloth(HAIR[id % HAIR.len()]),
            shirt: Coat::cloth(VoxelView::colour(Seat(figure.id)), sky),
            legs: cloth(0x3d4478),
            eyes: Coat::plain(Colour::INK, sky),
            reaches: false,
        }
    }
}

impl Walker {
    fn new(figure: &Figure, feet: Vec3) -> Self {
        let (id, life, yaw) = (figure.id, figure.life, figure.yaw());
        Self {
            id,
            life,
            feet,
            yaw,
            stride: 0.0,
            pace: 0.0,
            grown: 0.0,
            fallen: 0.0,
            swung_at: -9.0,
            hurt_at: -9.0,
        }
    }

    /// From -1 to 1, in time with its steps.
    pub fn bob(&self) -> f32 {
        sin(self.stride) * self.pace
    }

    fn build(&self, quads: &mut Quads, outfit: Outfit, away: f32, now: f32) {
        let flash = (1.0 - (now - self.hurt_at) / FLASH_SECONDS).max(0.0);
        let mut part = |frame: Frame, size: [f32; 3], coat: Coat| {
            boxes::add(
                quads,
                frame,
                size,
                Coat { tint: coat.tint.mix(Colour::VERMILION, 0.85 * flash), ..coat },
            );
        };
        let scale = self.grown.min((FIGURE_SIGHT + 4.0 - away) / 4.0).max(0.01);
        let root = Frame {
            origin: self.feet + Vec3::Y * 0.12 * self.fallen,
            axes: Vec3::AXES.map(|axis| axis * scale),
        };
        let root = root.turned(1, -self.yaw).turned(0, FRAC_PI_2 * self.fallen * self.fallen + 0.25 * flash);
        let (step, breath) = (sin(self.stride) * self.pace * 0.8, sin(now * 2.0 + f32::from(self.id)) * 0.04);
        let swing = sin(PI * ((now - self.swung_at) / SWING_SECONDS).min(1.0));

        part(root.moved(0.0, 0.94, 0.0), [0.44, 0.6, 0.26], outfit.shirt);
        for side in [-1.0, 1.0] {
            let leg = root.moved(0.11 * side, 0.66, 0.0).turned(0, step * side);
            part(leg.moved(0.0, -0.33, 0.0), [0.2, 0.66, 0.22], outfit.legs);
            let raised = match (outfit.reaches, side > 0.0) {
                (true, _) => 1.45 + 0.15 * step * side + 0.9 * swing,
                (false, is_right) => -step * side + 1.9 * swing * f32::from(is_right),
            };
            let arm = root.moved(0.305 * side, 1.16, 0.0).turned(0, raised + breath * side);
            part(arm.moved(0.0, -0.12, 0.0), [0.17, 0.38, 0.19], outfit.shirt);
            part(arm.moved(0.0, -0.42, 0.0), [0.14, 0.22, 0.16], outfit.skin);
        }
        let head = root.moved(0.0, 1.45, 0.0).turned(2, if outfit.reaches { 0.14 + breath } else { 0.0 });
        part(head, [0.44, 0.42, 0.42], outfit.skin);
        part(head.moved(0.0, 0.19, 0.0), [0.48, 0.13, 0.46], outfit.hair);
        if away < FACE_SIGHT {
            part(head.moved(0.0, 0.01, 0.15), [0.47, 0.26, 0.17], outfit.hair);
            for side in [-1.0, 1.0] {
                part(head.moved(0.1 * side, 0.0, -0.21), [0.07, 0.09, 0.02], outfit.eyes);
            }
            let mouth = if outfit.reaches { [0.18, 0.07, 0.02] } else { [0.1, 0.025, 0.02] };
            part(head.moved(0.0, -0.125, -0.21), mouth, Coat::plain(Colour::hex(0x5a2438), outfit.skin.sky));
        }
    }
}
