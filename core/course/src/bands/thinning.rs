//! Thins a mask to lines that are one cell wide, by the algorithm of Guo and Hall. It keeps every hole and every end.

use warpback_games::race::course::Grid;

/// Thins a mask that has a margin round it.
pub fn thin(mask: &mut Grid) {
    let row = mask.size().x as isize;
    // The neighbours run clockwise from the one above.
    let steps = [-row, 1 - row, 1, row + 1, row, row - 1, -1, -row - 1];
    let around = |index: usize| steps.map(|step| index.wrapping_add_signed(step));
    let cells = &mut mask.cells;
    let is_on_edge = |index: &usize| cells[*index] && around(*index).iter().any(|next| !cells[*next]);
    // Only a cell whose neighbours have changed in the last two passes can have become removable.
    let mut waiting: [Vec<usize>; 2] = [(0..cells.len()).filter(is_on_edge).collect(), Vec::new()];
    waiting[1] = waiting[0].clone();
    let mut pass = 0;
    while waiting.iter().any(|cells| !cells.is_empty()) {
        let mut removed = std::mem::take(&mut waiting[pass]);
        removed
            .retain(|index| cells[*index] && is_removable(around(*index).map(|next| cells[next]), pass == 1));
        removed.retain(|index| std::mem::take(&mut cells[*index]));
        for next in removed.into_iter().flat_map(around).filter(|next| cells[*next]) {
            waiting.iter_mut().for_each(|cells| cells.push(next));
        }
        pass = 1 - pass;
    }
}

fn is_removable([n, ne, e, se, s, sw, w, nw]: [bool; 8], is_second_pass: bool) -> bool {
    let count = |flags: [bool; 4]| flags.into_iter().filter(|flag| *flag).count();
    let parts = count([!n && (ne || e), !e && (se || s), !s && (sw || w), !w && (nw || n)]);
    let neighbours =
        count([nw || n, ne || e, se || s, sw || w]).min(count([n || ne, e || se, s || sw, w || nw]));
    let is_other_side = if is_second_pass { (n || ne || !se) && e } else { (s || sw || !nw) && w };
    parts == 1 && (2..=3).contains(&neighbours) && !is_other_side
}
