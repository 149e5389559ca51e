//! Voxel's view: first person in WebGL2, with a Canvas 2D HUD over it. The game uses the Ghost mode, so the player is
//! drawn where their client has moved them, and other figures are interpolated a little in the past. This file has
//! the camera, the interpolation clock, the HUD and the order of a frame.
//!
//! | File | Holds |
//! |---|---|
//! | `input.rs` | turning controls into a tick's input |
//! | `stage.rs`, `shaders.rs` | the GPU resources and draw calls, and the shader |
//! | `landscape.rs`, `mesher.rs` | scheduling and drawing the chunks' meshes, and building one |
//! | `textures.rs` | the procedural textures |
//! | `walkers.rs`, `boxes.rs` | people and zombies, and the boxes that they are made of |
//! | `hotbar.rs` | the hotbar and the hearts |
//! | `feedback.rs` | the effects and sounds of events |
//! | `words.rs` | the text, in English and Japanese |

mod boxes;
mod feedback;
mod hotbar;
mod input;
mod landscape;
mod mesher;
mod shaders;
mod stage;
mod textures;
mod walkers;
mod words;

use boxes::Coat;
use std::f32::consts::PI;
use warpback_core::{
    Seat, Standing,
    math::{Vec2, Vec3, sin},
};
use warpback_games::voxel::{
    Event, Input, Look, Voxel, cast,
    tuning::{EYE_HEIGHT, SHOWN_BEHIND_TICKS},
};
use warpback_web::{
    Area, Backdrop, Camera, Colour, Controls, Frame, GameOver, Lang, Paint, Particles, Pen, Quads, Scene,
    Shake, Sound, Text, View,
};

/// The near and far clipping distances, in metres. The first is closer than an eye can come to a wall, and the second
/// is beyond the fog.
const DEPTHS: [f32; 2] = [0.04, 200.0];
const SWING_SECONDS: f32 = 0.22;
const HURT_SECONDS: f32 = 0.5;
/// How far the camera stands behind the player while it shows their ghost.
const GHOST_CAMERA_METRES: f32 = 4.0;
/// How far the camera stands from whoever a spectator or a dead player is watching.
const WATCHING_METRES: f32 = 9.0;

/// Voxel's presentation state. Nothing in it affects the rules. Times are in the scene's seconds.
#[derive(Default)]
pub struct VoxelView {
    backdrop: Backdrop<stage::Stage>,
    input: input::InputState,
    hotbar: hotbar::Hotbar,
    walkers: walkers::Walkers,
    crumbs: feedback::Crumbs,
    particles: Particles,
    shake: Shake,
    screen: Vec2,
    play_area: Area,
    eye: Vec3,
    /// The point that a third-person camera looks at.
    watched: Vec3,
    /// How far the camera is behind that point, in metres. It is 0 in first person.
    back: f32,
    /// The interpolation clock: the room's tick, with a fraction, at which the other figures are drawn.
    shown: f64,
    /// How far the eye has dipped after a landing, in metres.
    dip: f32,
    /// The arm's swing, which runs from 1 at its start down to 0.
    swing: f32,
    hurt_at: f32,
    zombie_swung_at: f32,
}

impl View for VoxelView {
    type Game = Voxel;

    const BUTTONS: &'static [&'static [&'static str]] = input::BUTTONS;
    const LOOKS: bool = true;

    fn text(lang: Lang) -> Text {
        words::text(lang)
    }

    fn bot_name(seat: Seat, lang: Lang) -> String {
        words::bot_name(seat, lang)
    }

    fn look(&mut self, turn: Vec2) {
        self.input.turn(turn);
    }

    fn input(&mut self, controls: &Controls, game: &Voxel, _: Seat) -> Input {
        self.input.read(controls, game, self.shown.round() as u32, self.play_area)
    }

    fn event(&mut self, event: Event, scene: &Scene<Voxel>, sound: &Sound) {
        self.react(event, scene, sound);
    }

    fn game_over(&mut self, standing: Standing, scene: &Scene<Voxel>) -> GameOver {
        words::game_over(
            standing,
            [self.input.has_given_up(), scene.seconds() - self.zombie_swung_at > 0.2],
            scene.lang(),
        )
    }

    fn draw(&mut self, scene: &Scene<Voxel>, pen: &Pen) {
        (self.screen, self.play_area) = (pen.size(), pen.play_area());
        self.advance_clocks(scene);
        self.walkers.follow(scene, self.shown);
        let feet =
            scene.seat().filter(|_| scene.game().own_body().is_some()).and_then(|seat| scene.position(seat));
        let camera = self.camera(scene, feet);
        self.eye = camera.eye;

        let (mut moving, mut ghost) = (Quads::default(), Quads::default());
        if let Some((seat, feet)) = scene.seat().zip(feet) {
            self.build_own(&mut moving, scene, &camera, (seat, feet));
            if self.input.shows_ghost || scene.ghost(seat).is_some() {
                self.walkers.build_ghost(&mut ghost, scene, &camera);
            }
        }
        self.walkers.build(&mut moving, scene, &camera);
        self.crumbs.build(&mut moving, scene);
        let draw = |gl: &_, stage: &mut stage::Stage| stage.draw(gl, scene, &camera, (&moving, &ghost));
        if self.backdrop.draw((scene, pen), stage::Stage::new, draw).is_some() {
            self.walkers.label(pen, scene, &camera);
            self.overlay(scene, pen, feet);
        }
    }
}

impl VoxelView {
    /// Advances the interpolation clock and the animations. The room's ticks arrive in batches, so the clock runs on
    /// frame time and is eased towards them, which keeps the other figures moving smoothly.
    fn advance_clocks(&mut self, scene: &Scene<Voxel>) {
        let goal = f64::from(scene.game().confirmed_tick) - f64::from(SHOWN_BEHIND_TICKS);
        self.shown += f64::from(scene.frame_seconds()) * 60.0;
        self.shown += (goal - self.shown) * f64::from(scene.ease(0.3));
        self.shown = self.shown.clamp(goal - 6.0, goal + 6.0);
        self.dip *= 1.0 - scene.ease(0.08);
        self.swing = (self.swing - scene.real_frame_seconds() / SWING_SECONDS).max(0.0);
        if std::mem::take(&mut self.input.has_swung) && self.swing < 0.5 {
            self.swing = 1.0;
            if scene.game().overview.is_full {
                self.show_message(words::full(scene.lang()), Colour::PAPER);
            }
        }
        self.input.is_stalled = scene.is_stalled();
        if std::mem::take(&mut self.input.was_cut_off) {
            self.show_message(words::cut_off(scene.lang()), Colour::PAPER);
        }
        if std::mem::take(&mut self.input.was_refused) {
            self.show_message(words::read_only(scene.lang()), Colour::PAPER);
        }
    }

    /// Updates the camera. It looks through the player's eyes, or from behind them to show their ghost. With no
    /// living player, it orbits whoever there is to watch.
    fn camera(&mut self, scene: &Scene<Voxel>, feet: Option<Vec3>) -> Camera {
        let (look, back) = match feet {
            Some(feet) => {
                self.watched = feet + Vec3::Y * (EYE_HEIGHT - self.dip + 0.15 * self.back);
                (self.input.look(), if self.input.shows_ghost { GHOST_CAMERA_METRES } else { 0.0 })
            }
            None => {
                let own = scene.seat().and_then(|seat| self.walkers.get(seat.0)).map(|walker| walker.feet);
                let goal = own.or(self.walkers.first().map(|walker| walker.feet));
                let goal = goal.map_or(self.watched, |feet| feet + Vec3::Y * EYE_HEIGHT);
                let is_far = goal.distance(self.watched) > 20.0;
                self.watched = self.watched.lerp(goal, if is_far { 1.0 } else { scene.ease(0.25) });
                (Look::new(self.input.look().yaw() + scene.seconds() * 0.07, -0.3), WATCHING_METRES)
            }
        };
        let is_solid = |cell| scene.game().land.block(cell).is_solid();
        let free =
            cast(self.watched, -look.direction(), back, is_solid).map_or(back, |aim| aim.distance - 0.3);
        self.back = (self.back + (back - self.back) * scene.ease(0.2)).min(free).max(0.0);
        let tremble = self.shake.offset(scene).extend(0.0);
        let ways = [look.direction(), Look::new(look.yaw(), 0.0).direction().cross(Vec3::Y)];
        Camera::new(self.watched - look.direction() * self.back + tremble, ways, self.screen, 1.4, DEPTHS)
            .centred_on(self.play_area.centre())
    }

    /// Builds the outline of the block that is aimed at, and the block in the player's hand. In third person, the
    /// whole player replaces the block in the hand.
    fn build_own(
        &mut self,
        quads: &mut Quads,
        scene: &Scene<Voxel>,
        camera: &Camera,
        (seat, feet): (Seat, Vec3),
    ) {
        let (game, look) = (scene.game(), self.input.look());
        if let Some(aim) = game.aim(look).filter(|_| game.prey(look, self.shown as u32).is_none()) {
            boxes::outline(quads, aim.cell.as_vec3() + 0.5, 0.008 + 0.0032 * (aim.distance + self.back));
        }
        if self.input.shows_ghost {
            return self.walkers.build_own(quads, scene, camera, (feet, look.yaw()));
        }
        // The held block is tiny and close to the eye, so that no wall can cut into it.
        const SCALE: f32 = 0.1;
        let (sky, swing) = (mesher::sky_at(&game.land, camera.eye).max(110), sin(PI * self.swing));
        let bob = self.walkers.get(seat.0).map_or(0.0, |walker| walker.bob()) * 0.03;
        let hand = Frame {
            origin: camera.eye,
            axes: [camera.right, camera.up, -camera.forward].map(|way| way * SCALE),
        };
        let corner = self.play_area.size / self.screen * Vec2::new(0.68, -0.72);
        let reach = camera.half * corner + Vec2::new(-0.2, 0.1) * swing;
        let hand = hand
            .moved(reach.x + bob, reach.y + bob.abs(), -1.0 - 0.2 * swing)
            .turned(0, 0.2 - 0.7 * swing)
            .turned(1, 0.5);
        let side = 0.3 * camera.half.x.min(0.9);
        boxes::add(quads, hand, [side; 3], Coat::of(self.input.block(), sky));
    }

    /// Draws the HUD: the damage flash, the crosshair or the distance to the ghost, and the hotbar.
    fn overlay(&mut self, scene: &Scene<Voxel>, pen: &Pen, feet: Option<Vec3>) {
        let Some(own) = scene.seat().and_then(|seat| scene.game().figure(seat.0)) else { return };
        let (half, flash) =
            (self.screen / 2.0, (1.0 - (scene.seconds() - self.hurt_at) / HURT_SECONDS).max(0.0));
        let harm = if own.health <= 2 { flash.max(0.45) } else { flash * f32::from(self.hurt_at > 0.0) };
        if harm > 0.0 {
            let glow = [(0.45, Colour::VERMILION.alpha(0.0)), (1.0, Colour::VERMILION.alpha(0.75 * harm))];
            pen.moved(half, 0.0, half, || {
                pen.rect(Vec2::NEG_ONE, Vec2::splat(2.0), Paint::Radial(Vec2::ZERO, 1.4, &glow))
            });
        }
        if let Some(feet) = feet.filter(|_| self.input.shows_ghost) {
            let behind = words::ghost(feet.distance(own.feet_at(self.shown)), scene.lang());
            pen.caption(&behind, self.play_area.at(0.5, 0.3), 15.0, Colour::TEAL);
        } else if feet.is_some() {
            let has_prey = scene.game().prey(self.input.look(), self.shown as u32).is_some();
            for (width, colour) in [
                (4.0, Colour::INK.alpha(0.55)),
                (2.0, if has_prey { Colour::VERMILION } else { Colour::PAPER }),
            ] {
                let turn = Vec2::from_angle(if has_prey { PI / 4.0 } else { 0.0 }) * 8.0;
                for arm in [turn, turn.perp()] {
                    pen.line(&[-arm, arm].map(|arm| self.play_area.centre() + arm), width, colour);
                }
            }
        }
        let chosen = (self.input.slot, words::block(self.input.slot, scene.lang()));
        self.hotbar.draw(pen, chosen, own.health, 3.0 * harm * sin(scene.seconds() * 30.0) * flash);
        self.particles.draw(pen, scene.frame_seconds());
    }
}
