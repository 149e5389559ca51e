//! Race's view: a chase camera in WebGL2, with a Canvas 2D dashboard over it. The game uses the Mirror mode, so the
//! view draws the predicted state of every car. This file has the controls, the camera and the order of a frame.
//!
//! | File | Holds |
//! |---|---|
//! | `stage.rs` | the GPU resources, and the order of the draw calls |
//! | `ground.rs` | the shader that paints the road and the grass |
//! | `scenery.rs`, `model.rs` | the meshes of the scenery, and of a car |
//! | `shapes.rs` | the solids that those meshes are made of |
//! | `traces.rs` | tyre marks, smoke and sparks |
//! | `dashboard.rs`, `map.rs` | the HUD, and the minimap |
//! | `ghost.rs` | the ghost of an earlier lap, and the gap to it |
//! | `results.rs` | the table of results |
//! | `audio.rs` | the sounds of the engine, the tyres and the lights |
//! | `words.rs` | the text, in English and Japanese |

mod audio;
mod dashboard;
mod ghost;
mod ground;
mod map;
mod model;
mod results;
mod scenery;
mod shapes;
mod stage;
mod traces;
mod words;

use ghost::Ghost;
use model::Pose;
use shapes::raised;
use std::sync::Arc;
use warpback_core::{
    Game, Level, Seat, Standing,
    math::{Vec2, Vec3, sin},
};
use warpback_games::race::{Car, Course, Driver, Event, Input, Race, tuning::TOP_SPEED};
use warpback_web::{
    Area, Backdrop, Camera, Card, Colour, Controls, GameOver, Lang, Particles, Pen, Quads, Scene, Shake,
    Sound, Text, Tone, View,
};

// These four are indexes into `BUTTONS`.
const GAS: usize = 0;
const BRAKE: usize = 1;
const DRIFT: usize = 2;
const RESCUE: usize = 3;
/// A hit can be heard within this many metres. Names are shown within three times as far.
const EARSHOT: f32 = 45.0;

/// Race's presentation state. Nothing in it affects the rules.
#[derive(Default)]
pub struct RaceView {
    backdrop: Backdrop<stage::Stage>,
    /// The course that the stage was built for.
    course: Option<Arc<Course>>,
    /// Where each car is drawn, indexed by seat.
    poses: Vec<Pose>,
    ghost: Option<Ghost>,
    traces: traces::Traces,
    audio: audio::Audio,
    particles: Particles,
    shake: Shake,
    screen: Vec2,
    play_area: Area,
    /// The seat that the camera follows, and its car's life. A change of either makes the camera cut.
    watched: Option<(Seat, u32)>,
    /// The direction in which the camera looks, along the ground.
    gaze: Vec2,
    /// The smoothed sense of speed, about 1 at top speed, which widens the camera's field of view.
    rush: f32,
    has_gas: bool,
}

impl View for RaceView {
    type Game = Race;

    const BUTTONS: &'static [&'static [&'static str]] = &[
        &["Pad0", "Pad7"],
        &["Pad1", "Pad6"],
        &["Space", "Pad2", "Pad4", "Pad5"],
        &["KeyX", "Backspace", "Pad3"],
    ];

    const GHOST_LAPS: bool = true;

    fn text(lang: Lang) -> Text {
        words::text(lang)
    }

    fn bot_name(seat: Seat, lang: Lang) -> String {
        words::bot_name(seat, lang)
    }

    fn input(&mut self, controls: &Controls, _: &Race, _: Seat) -> Input {
        let keys = controls.arrows();
        let (brake, drift) = (keys.y > 0.0 || controls.button(BRAKE), controls.button(DRIFT));
        // One thumb cannot hold two buttons, so a drift keeps the throttle open.
        self.has_gas = keys.y < 0.0 || controls.button(GAS) || drift;
        let steer = if keys.x != 0.0 { keys.x } else { controls.stick().tilt().x };
        Input {
            steer: Input::steering(steer),
            gas: self.has_gas,
            brake,
            drift,
            rescue: controls.button(RESCUE),
        }
    }

    fn event(&mut self, event: Event, scene: &Scene<Race>, sound: &Sound) {
        match event {
            Event::Hit { at, speed, is_crash } => {
                self.traces.sparks(at, speed);
                let watched = self.watched.and_then(|(seat, _)| scene.game().car(seat));
                let nearness = watched.map_or(0.0, |car| 1.0 - car.position.distance(at) / EARSHOT).max(0.0);
                let force = (speed / 18.0).min(1.0) * nearness * nearness;
                self.shake.add(force * 0.5);
                sound.play(Tone::sine([150.0, 45.0], 0.2).volume(force));
                sound.play(Tone::noise([3000.0, 300.0], if is_crash { 0.8 } else { 0.14 }).volume(force));
            }
            Event::Lapped { seat, ticks, is_best } if Some(seat) == scene.seat() => {
                let (race, at) = (scene.game(), self.play_area.at(0.5, 0.4));
                let left = race.entries.get(seat.index()).map_or(0, |it| race.laps.saturating_sub(it.laps));
                // With a lobby, the game-over card and its jingle wait for the other drivers.
                if left > 0 || results::are_provisional(race) {
                    self.particles.word(
                        at,
                        &words::time(ticks),
                        34.0,
                        if is_best { Colour::GOLD } else { Colour::PAPER },
                    );
                    sound.cheer();
                }
                if left == 1 {
                    self.particles.word(
                        at + Vec2::Y * 40.0,
                        words::last_lap(scene.lang()),
                        26.0,
                        Colour::PAPER,
                    );
                }
            }
            Event::Lapped { .. } => {}
        }
    }

    fn animate(&mut self, scene: &Scene<Race>, sound: &Sound) {
        let race = scene.game();
        if let Some((car, course)) = self.watched.and_then(|(seat, _)| race.car(seat)).zip(race.course()) {
            // A replay has no controls to read.
            let has_gas = if scene.is_replay() { !car.is_braking } else { self.has_gas };
            self.audio.play(sound, race, (car, car.is_off_road(course)), has_gas, scene.seconds());
        }
    }

    fn game_over(&mut self, standing: Standing, scene: &Scene<Race>) -> GameOver {
        words::game_over(
            standing,
            scene.seat().and_then(|seat| scene.game().entries.get(seat.index())),
            is_time_trial(scene.game()),
            scene.lang(),
        )
    }

    fn card(&mut self, scene: &Scene<Race>) -> Option<Card> {
        results::are_shown(scene).then(|| results::card(scene))
    }

    fn draw_level(level: &Level, pen: &Pen) {
        if let Some(course) = level.tables::<Course>() {
            pen.rect(Vec2::ZERO, pen.size(), Colour::hex(0x35704a));
            map::Map::new(&course, pen.size() / 2.0, pen.size() - 16.0).draw(pen, &course);
        }
    }

    fn draw(&mut self, scene: &Scene<Race>, pen: &Pen) {
        let race = scene.game();
        let Some(course) = race.course() else { return };
        if !self.course.replace(course.clone()).is_some_and(|old| Arc::ptr_eq(&old, course)) {
            self.backdrop.reset();
            (self.traces, self.watched, self.ghost) = Default::default();
        }
        if self.ghost.as_ref().map(|ghost| &ghost.lap) != scene.ghost_lap() {
            self.ghost = scene.ghost_lap().map(|lap| Ghost::new(lap.clone(), course));
        }
        (self.screen, self.play_area) = (pen.size(), pen.play_area());
        self.pose_cars(scene, course);
        let Some((watched, car)) = self.choose_watched(scene) else { return };
        let camera = self.camera(scene, course, watched, car);
        let [moving, mut see_through] = self.build_cars(scene, watched, &camera);
        let (ghost, gap) = self.follow_ghost(scene, course);
        if let Some(pose) = ghost {
            // It fades as it nears the camera, so that it never hides the road.
            let opacity = (raised(pose.at, 1.0).distance(camera.eye) - 5.0) / 5.0;
            model::phantom(&mut see_through, pose, opacity.clamp(0.0, 1.0));
        }
        let build = |gl: &_| stage::Stage::new(gl, course, race.entries.len());
        let draw = |gl: &_, stage: &mut stage::Stage| {
            stage.draw(gl, &camera, scene.seconds(), [&moving, &see_through])
        };
        if self.backdrop.draw((scene, pen), build, draw).is_some() {
            self.streaks(pen, scene.seconds());
            self.label(pen, scene, watched, &camera);
            self.label_ghost(pen, ghost, &camera);
            dashboard::Dashboard { scene, pen, course, watched, ghost: ghost.map(|pose| pose.at), gap }
                .draw();
            self.particles.draw(pen, scene.frame_seconds());
        }
    }
}

/// One person in a room without bots races against the clock too.
fn is_time_trial(race: &Race) -> bool {
    race.cars().count() == 1
}

fn cars<'a>(scene: &Scene<'a, Race>) -> impl Iterator<Item = (Seat, &'a Car)> + use<'a> {
    scene.game().entries.iter().zip(0..).filter_map(|(entry, seat)| Some((Seat(seat), entry.car.as_ref()?)))
}

impl RaceView {
    fn pose_cars(&mut self, scene: &Scene<Race>, course: &Course) {
        self.poses.resize(scene.game().entries.len(), Pose::default());
        for (seat, car) in cars(scene) {
            let pose = &mut self.poses[seat.index()];
            let share = if pose.life == car.life { scene.ease(0.02) } else { 1.0 };
            let at = scene.position(seat).map_or(car.position, Vec3::truncate);
            *pose = Pose {
                at,
                facing: pose.facing.lerp(car.facing, share).normalize_or(Vec2::X),
                life: car.life,
            };
            self.traces.follow(seat.index(), car, *pose, car.is_off_road(course));
        }
    }

    /// Chooses the car that the camera follows: the player's, or else that of a person who is still racing, or else
    /// the bot in the middle of the field. It stays with the same car where it can.
    fn choose_watched<'a>(&self, scene: &Scene<'a, Race>) -> Option<(Seat, &'a Car)> {
        let race = scene.game();
        let interest = |(seat, _): &(Seat, &Car)| {
            let entry = &race.entries[seat.index()];
            let is_watched = self.watched.is_some_and(|(watched, _)| watched == *seat);
            (
                scene.seat() == Some(*seat),
                entry.driver == Driver::Person && !entry.is_done(),
                is_watched,
                race.position(*seat) == Some(4),
            )
        };
        cars(scene).max_by_key(interest)
    }

    /// Updates the chase camera. It swings after the car, looks a little towards where the car is going, and widens
    /// with speed.
    fn camera(&mut self, scene: &Scene<Race>, course: &Course, seat: Seat, car: &Car) -> Camera {
        let (pose, speed) = (self.poses[seat.index()], car.velocity.length());
        let goal = match car.crash {
            Some(_) => course.station(car.progress).heading,
            None => (pose.facing * 14.0 + car.velocity).normalize_or(pose.facing),
        };
        let is_cut = self.watched.replace((seat, car.life)) != Some((seat, car.life));
        self.gaze = if is_cut { goal } else { self.gaze.lerp(goal, scene.ease(0.07)).normalize_or(goal) };
        self.rush +=
            (speed / TOP_SPEED + if car.boost > 0 { 0.35 } else { 0.0 } - self.rush) * scene.ease(0.22);
        let rumble = if car.is_off_road(course) { 0.003 * speed * sin(scene.seconds() * 55.0) } else { 0.0 };
        // A portrait screen is narrow, so the camera stands further back.
        let distance = (self.screen.y / self.screen.x).clamp(1.0, 1.35);
        let eye = raised(pose.at - self.gaze * (8.6 - 1.3 * self.rush) * distance, 3.7 * distance + rumble);
        let forward = (raised(pose.at + self.gaze * 7.0, 0.9) - eye).normalize_or(Vec3::X);
        let ways = [forward, raised(self.gaze.perp(), 0.0)];
        let (eye, spread) = (eye + self.shake.offset(scene).extend(0.0), 1.0 + 0.42 * self.rush * self.rush);
        Camera::new(eye, ways, self.screen, spread, stage::DEPTHS).centred_on(self.play_area.centre())
    }

    /// Builds this frame's quads for the cars and their traces: the opaque ones, and then the translucent ones.
    fn build_cars(&mut self, scene: &Scene<Race>, watched: Seat, camera: &Camera) -> [Quads; 2] {
        let (mut solid, mut see_through) = (Quads::default(), Quads::default());
        self.traces.build(&mut see_through, scene.frame_seconds(), scene.real_frame_seconds());
        for (seat, car) in cars(scene) {
            let pose = self.poses[seat.index()];
            let is_in_the_way = seat != watched && raised(pose.at, 1.0).distance(camera.eye) < 4.6;
            let blinks = car.shelter > 2 && (scene.seconds() * 9.0).fract() < 0.35;
            if camera.shows(raised(pose.at, 1.0), Vec3::splat(4.0)) && !is_in_the_way {
                model::shadow(&mut see_through, pose);
                if !blinks {
                    model::build(&mut solid, car, pose, Self::colour(seat), scene.seconds());
                }
            }
            if let Some(at) = scene.ghost(seat).filter(|_| scene.seat() == Some(seat)) {
                model::ghost(&mut see_through, Pose { at: at.truncate(), ..pose });
            }
        }
        [solid, see_through]
    }

    /// Returns where the ghost is during the player's lap, and the player's gap to it in seconds.
    fn follow_ghost(&self, scene: &Scene<Race>, course: &Course) -> (Option<Pose>, Option<f32>) {
        let race = scene.game();
        let entry = scene.seat().and_then(|seat| race.entries.get(seat.index()));
        let Some((ghost, entry)) = self.ghost.as_ref().zip(entry) else { return (None, None) };
        let Some(seconds) = ghost::lap_seconds(race, entry) else { return (None, None) };
        // Cars are drawn between the last two ticks.
        let shown = (seconds - (1.0 - scene.fraction()) / Race::TICK_HZ as f32).max(0.0);
        (ghost.pose(shown, course), ghost.gap(entry, seconds, course).filter(|_| seconds > 0.0))
    }

    fn label_ghost(&self, pen: &Pen, pose: Option<Pose>, camera: &Camera) {
        let Some((ghost, pose)) = self.ghost.as_ref().zip(pose) else { return };
        let top = raised(pose.at, 2.3);
        if let Some(at) =
            camera.project(top).filter(|_| (12.0..3.0 * EARSHOT).contains(&top.distance(camera.eye)))
        {
            pen.text(ghost.lap.name(), at, 13.0, model::PHANTOM);
        }
    }

    /// Draws the speed lines that fly past the screen's edges near top speed.
    fn streaks(&self, pen: &Pen, seconds: f32) {
        let strength = (self.rush - 0.8).min(0.5);
        for streak in (0..18).filter(|_| strength > 0.0 && !pen.is_plain()) {
            let flight = seconds * 3.5 + streak as f32 * 0.37;
            let way = Vec2::from_angle(streak as f32 * 2.4 + flight.floor() * 1.7) * self.screen * 0.6;
            let ends =
                [0.55, 0.75].map(|share| self.play_area.at(0.5, 0.42) + way * (share + 0.5 * flight.fract()));
            pen.line(&ends, 2.0, Colour::PAPER.alpha(strength));
        }
    }

    /// Draws the names over other people's cars.
    fn label(&self, pen: &Pen, scene: &Scene<Race>, watched: Seat, camera: &Camera) {
        let is_person = |seat: Seat| scene.game().entries[seat.index()].driver == Driver::Person;
        for (seat, _) in cars(scene)
            .filter(|(seat, _)| is_person(*seat) && (*seat != watched || scene.seat() != Some(watched)))
        {
            let top = raised(self.poses[seat.index()].at, 2.3);
            if let Some(at) = camera.project(top).filter(|_| top.distance(camera.eye) < 3.0 * EARSHOT) {
                pen.text(&scene.label(seat, 16), at, 14.0, Self::colour(seat).mix(Colour::PAPER, 0.4));
            }
        }
    }
}
