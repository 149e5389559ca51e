//! How the cells of a drawing relate to the file that it came from, so that lengths and positions are given in the
//! author's own terms.

use crate::messages::Lang;
use warpback_core::math::Vec2;

#[derive(Clone, Debug)]
pub struct Sheet {
    /// The position of the drawing's top left corner, in cells of the file.
    pub origin: Vec2,
    /// The size of one cell of the drawing, in cells of the file. Its height is negative if the file's y runs upwards.
    pub step: Vec2,
    pub naming: Naming,
}

/// How a message names a point of the file.
#[derive(Clone, Debug)]
pub enum Naming {
    Coordinates,
    /// By line and column. These are those of the grid's first cell, counted from 1.
    Grid {
        line: u32,
        column: u32,
    },
    /// By the line that holds the nearest of these points.
    Table(Vec<(Vec2, u32)>),
}

impl Sheet {
    pub const PICTURE: Self = Self::scaled(1.0);

    /// A picture in which each pixel stands for `step` cells of the file.
    pub const fn scaled(step: f32) -> Self {
        Self { origin: Vec2::ZERO, step: Vec2::splat(step), naming: Naming::Coordinates }
    }

    pub fn grid(line: u32, column: u32) -> Self {
        Self { origin: Vec2::ZERO, step: Vec2::ONE, naming: Naming::Grid { line, column } }
    }

    pub fn in_file(&self, at: Vec2) -> Vec2 {
        self.origin + at * self.step
    }

    pub fn in_drawing(&self, at: Vec2) -> Vec2 {
        (at - self.origin) / self.step
    }

    pub fn length_in_file(&self, length: f32) -> f32 {
        length * self.step.x
    }

    /// Names a point, which is given in cells of the file.
    pub fn name(&self, at: Vec2, lang: Lang) -> String {
        match &self.naming {
            Naming::Coordinates => format!("x={}, y={}", at.x as i32, at.y as i32),
            Naming::Grid { line, column } => {
                let (line, column) = (line + at.y as u32, column + at.x as u32);
                match lang {
                    Lang::English => format!("line {line}, column {column}"),
                    Lang::Japanese => format!("{line}行{column}列"),
                }
            }
            Naming::Table(points) => {
                let nearest = points.iter().min_by(|a, b| a.0.distance(at).total_cmp(&b.0.distance(at)));
                let line = nearest.map_or(1, |(_, line)| *line);
                match lang {
                    Lang::English => format!("line {line}"),
                    Lang::Japanese => format!("{line}行目"),
                }
            }
        }
    }
}
