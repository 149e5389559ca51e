//! Tag: whoever is "it" runs faster. Your score is the seconds since you were last "it".

use warpback_web::prelude::*;

const FIELD: f32 = 500.0;
const RADIUS: f32 = 30.0;

/// The game state.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Tag {
    spots: Vec<Vec2>,
    /// For each seat, the ticks since it was last "it".
    streaks: Vec<u32>,
    /// The seat that is "it", and chases the others.
    it: Seat,
    /// The ticks that "it" must still wait before chasing.
    wait: u32,
}

impl Game for Tag {
    const NAME: &'static str = "tag";
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(setup: &Setup) -> Self {
        let mut dice = setup.dice();
        Self {
            spots: setup.seats().map(|_| dice.in_disc(FIELD)).collect(),
            streaks: setup.seats().map(|_| 0).collect(),
            ..Self::default()
        }
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        self.wait = self.wait.saturating_sub(1);
        for seat in tick.seats() {
            let (spot, is_it) = (self.spots[seat], seat == self.it);
            let way = tick.input(seat).map_or(self.bot(seat), Stick::tilt);
            let chase = if self.wait == 0 { 7.0 } else { 0.0 };
            let speed = if is_it { chase } else { 6.0 };
            self.spots[seat] = (spot + way * speed).clamp_length_max(FIELD);
            self.streaks[seat] = if is_it { 0 } else { self.streaks[seat] + 1 };
            if !is_it && self.wait == 0 && spot.distance(self.spots[self.it]) < 2.0 * RADIUS {
                (self.it, self.wait) = (seat, 60);
                tick.effect(seat.0.into(), ());
            }
        }
    }

    fn place(&self, seat: Seat) -> Option<Place> {
        Some(Place::flat(self.spots[seat]))
    }

    fn standing(&self, seat: Seat) -> Option<Standing> {
        Some(Standing::new(self.streaks[seat] / 60))
    }
}

impl Tag {
    /// Steers an empty seat. "It" chases the leader. The others flee, each circling on a ring of its own.
    fn bot(&self, seat: Seat) -> Vec2 {
        let (spot, others) = (self.spots[seat], self.spots.iter().zip(&self.streaks));
        if seat == self.it {
            let leader = others.max_by_key(|(_, streak)| **streak);
            return leader.map_or(spot, |(prey, _)| (prey - spot).normalize_or_zero() * 0.9);
        }
        let ring = spot.normalize_or_zero() * (150.0 + f32::from(seat.0 % 8) * 40.0);
        let fright = (spot - self.spots[self.it]).normalize_or_zero();
        (fright + (ring - spot) / 150.0 + spot.perp() / 400.0).clamp_length_max(0.8)
    }
}

#[derive(Default)]
struct TagView;

impl View for TagView {
    type Game = Tag;

    fn input(&mut self, controls: &Controls, _: &Tag, _: Seat) -> Stick {
        controls.stick()
    }

    fn draw(&mut self, scene: &Scene<Tag>, pen: &Pen) {
        pen.field(Vec2::splat(FIELD + RADIUS), || {
            pen.disc(Vec2::ZERO, FIELD + RADIUS, Colour::hex(0x2f7d5b));
            let it = scene.position(scene.game().it).unwrap_or_default();
            pen.disc(it.truncate(), RADIUS * 1.8, Colour::GOLD);
            for seat in scene.seats() {
                pen.player(scene, seat, RADIUS);
            }
        });
    }

    fn event(&mut self, (): (), _: &Scene<Tag>, sound: &Sound) {
        sound.play(Tone::triangle([880.0, 330.0], 0.2));
    }
}

export!(TagView);
