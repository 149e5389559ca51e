//! The visual effects and sounds of voxel's events.

use super::{
    VoxelView,
    boxes::{self, Coat},
    mesher::sky_at,
    words,
};
use std::collections::VecDeque;
use warpback_core::{Dice, Seat, math::Vec3};
use warpback_games::voxel::{Block, Event, Voxel};
use warpback_web::{Colour, Frame, Quads, Scene, Sound, Tone};

/// The most crumbs that exist at once. Beyond this, the oldest are removed.
const MAX_CRUMBS: usize = 160;
const CRUMB_SECONDS: f32 = 0.7;
/// Events further away than this many metres make no sound, and blocks that are dug there make no crumbs.
const EARSHOT: f32 = 26.0;

struct Crumb {
    at: Vec3,
    velocity: Vec3,
    coat: Coat,
    age: f32,
}

/// The particles that fly from a dug block or a blow.
pub struct Crumbs(VecDeque<Crumb>, Dice);

impl Default for Crumbs {
    fn default() -> Self {
        Self(VecDeque::new(), Dice::new(1))
    }
}

impl Crumbs {
    fn burst(&mut self, at: Vec3, count: usize, coat: Coat) {
        for _ in 0..count {
            let way = Vec3::from([(); 3].map(|()| self.1.between(-1.0, 1.0)));
            let (velocity, age) = (way * 1.8 + Vec3::Y * 2.2, self.1.between(0.0, 0.3));
            self.0.push_back(Crumb { at: at + way * 0.35, velocity, coat, age });
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_CRUMBS));
    }

    pub fn build(&mut self, quads: &mut Quads, scene: &Scene<Voxel>) {
        let (land, seconds) = (&scene.game().land, scene.frame_seconds());
        self.0.retain_mut(|crumb| {
            crumb.velocity.y -= 14.0 * seconds;
            let next = crumb.at + crumb.velocity * seconds;
            if land.block(next.floor().as_ivec3()).is_solid() {
                crumb.velocity *= Vec3::new(0.5, -0.3, 0.5);
            } else {
                crumb.at = next;
            }
            crumb.age += scene.real_frame_seconds() / CRUMB_SECONDS;
            let frame = Frame::at(crumb.at).turned(0, crumb.age * 5.0).turned(1, crumb.velocity.x);
            boxes::add(quads, frame, [0.16 * (1.0 - crumb.age * crumb.age).max(0.0); 3], crumb.coat);
            crumb.age < 1.0
        });
    }
}

/// The pitch of a block's sounds, in hertz.
fn pitch(block: Block) -> f32 {
    match block {
        Block::Glass | Block::Crystal | Block::Gold | Block::Lantern => 4200.0,
        Block::Leaves | Block::Blossom | Block::Snow | Block::Sand => 2600.0,
        Block::Stone | Block::Brick | Block::Tiles | Block::Bedrock => 1600.0,
        _ => 800.0,
    }
}

impl VoxelView {
    pub(super) fn react(&mut self, event: Event, scene: &Scene<Voxel>, sound: &Sound) {
        let (now, is_own) = (scene.seconds(), |id| scene.seat() == Some(Seat(id)));
        let eye = self.eye;
        let loudness = |at: Vec3| (1.0 - at.distance(eye) / EARSHOT).max(0.0);
        match event {
            Event::Edited { cell, was, now: block } => {
                let centre = cell.as_vec3() + 0.5;
                let volume = 0.6 * loudness(centre);
                if block.is_solid() {
                    sound.play(Tone::sine([pitch(block) / 5.0, 90.0], 0.11).volume(volume));
                    sound.play(Tone::noise([pitch(block), 300.0], 0.05).volume(volume));
                } else if was.is_solid() && volume > 0.0 {
                    let coat = Coat::of(was, sky_at(&scene.game().land, centre).max(110));
                    self.crumbs.burst(centre, 12, Coat { texels: 5, ..coat });
                    sound.play(Tone::noise([pitch(was), pitch(was) / 4.0], 0.18).volume(volume));
                    if matches!(was, Block::Gold | Block::Crystal) {
                        sound.play(Tone::triangle([1320.0, 1760.0], 0.3).volume(volume * 0.6));
                    }
                }
            }
            Event::Landed => {
                self.dip = 0.09;
                sound.play(Tone::noise([500.0, 120.0], 0.1).volume(0.35));
            }
            Event::Stepped => sound.play(Tone::noise([700.0, 200.0], 0.06).volume(0.16)),
            Event::Hurt { id, damage } if is_own(id) => {
                self.hurt_at = now;
                self.shake.add(0.012 * f32::from(damage.min(4)));
                sound.play(Tone::triangle([330.0, 110.0], 0.22).volume(0.8));
                sound.play(Tone::noise([1500.0, 200.0], 0.12).volume(0.6));
            }
            Event::Hurt { id, .. } => {
                let Some(walker) = self.walkers.get(id) else { return };
                let (chest, volume) = (walker.feet + Vec3::Y * 1.1, 0.7 * loudness(walker.feet));
                walker.hurt_at = now;
                self.crumbs.burst(chest, 6, Coat::glowing(Colour::GOLD));
                sound.play(Tone::sine([210.0, 70.0], 0.16).volume(volume));
                sound.play(Tone::noise([2200.0, 400.0], 0.08).volume(volume));
            }
            Event::Swung(id) => {
                let is_zombie = scene.game().figure(id).is_some_and(|figure| figure.is_zombie());
                let Some(walker) = self.walkers.get(id) else { return };
                walker.swung_at = now;
                if is_zombie {
                    self.zombie_swung_at = now;
                    sound.play(Tone::triangle([120.0, 70.0], 0.45).volume(0.6 * loudness(walker.feet)));
                }
            }
            Event::Slew(id) if is_own(id) => {
                self.show_message(words::slew(scene.lang()), Colour::GOLD);
                sound.cheer();
            }
            Event::Slew(_) => {}
        }
    }

    /// Shows a short message above the crosshair.
    pub(super) fn show_message(&mut self, text: &str, colour: Colour) {
        let height = (self.play_area.size.x / 28.0).min(20.0);
        self.particles.word(self.play_area.at(0.5, 0.42), text, height, colour);
    }
}
