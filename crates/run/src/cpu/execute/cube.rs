//! The faces of a cube map.

/// For each face of a cube, the signed axes (counted from one) that its s and t run along.
const FACES: [[i8; 2]; 6] = [[-3, -2], [3, -2], [1, 3], [1, -3], [1, -2], [-1, -2]];

pub fn face_of(direction: [f64; 3]) -> usize {
    let axis = (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs())).unwrap_or(0);
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where `direction` meets the plane of a face, from 0 to 1 across it.
pub fn project(direction: [f64; 3], face: usize) -> [f64; 3] {
    let [s, t] = FACES[face].map(|axis| direction[axis.unsigned_abs() as usize - 1] * f64::from(axis.signum()));
    [s, t, 0.0].map(|across| 0.5 * across / direction[face / 2].abs() + 0.5)
}

fn unproject([s, t]: [f64; 2], face: usize) -> [f64; 3] {
    let mut direction = [if face.is_multiple_of(2) { 1.0 } else { -1.0 }; 3];
    FACES[face].iter().zip([s, t]).for_each(|(axis, along)| {
        direction[axis.unsigned_abs() as usize - 1] = (2.0 * along - 1.0) * f64::from(axis.signum())
    });
    direction
}

/// The column, the row and the face of a texel that is counted on `face`, and may lie beyond its edge.
pub fn fold_over(index: [i64; 2], face: usize, side: i64) -> [i64; 3] {
    let direction = unproject(index.map(|index| (index as f64 + 0.5) / side as f64), face);
    let face = face_of(direction);
    let [s, t, _] = project(direction, face).map(|along| ((along * side as f64) as i64).clamp(0, side - 1));
    [s, t, face as i64]
}
