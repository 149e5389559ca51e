//! Draws the minimap of the whole field, with the longest snakes, the player and their friends.

use warpback_core::math::{Vec2, sin};
use warpback_games::snake::Arena;
use warpback_web::{Colour, Pen, Scene};

pub fn draw(pen: &Pen, scene: &Scene<Arena>, camera: Vec2) {
    let (area, overview) = (pen.play_area(), &scene.game().overview);
    let radius = (area.size.min_element() / 8.0).clamp(36.0, 70.0);
    // The minimap goes at the top, since thumbs cover the bottom corners on a touch screen.
    let centre = area.corner + radius + 10.0;
    pen.disc(centre, radius, Colour::INK.alpha(0.94));
    pen.ring(centre, radius, 2.0, Colour::hex(0x4b4090));
    for axis in [Vec2::X, Vec2::Y] {
        pen.line(&[centre - axis * radius, centre + axis * radius], 1.0, Colour::PAPER.alpha(0.08));
    }
    for (rank, giant) in overview.giants.iter().enumerate().rev() {
        let colour = if rank == 0 { Colour::GOLD } else { Colour::hex(0x8d84c4) };
        pen.line(&giant.map(|spot| centre + spot.share() * radius), 2.5, colour);
    }
    for (seat, spot) in overview.friends.iter().filter(|(seat, _)| Some(*seat) != scene.seat()) {
        pen.disc(centre + spot.share() * radius, 4.5, Colour::PAPER);
        pen.disc(centre + spot.share() * radius, 3.2, Colour::of_seat(*seat));
    }
    let here = centre + camera / scene.game().radius() * radius;
    pen.ring(here, 6.0 + sin(scene.seconds() * 4.0), 1.5, Colour::TEAL);
    pen.disc(here, 2.8, Colour::PAPER);
}
