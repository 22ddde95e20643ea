// In cells. Closes a face that lies exactly on a solid, which rounding would leave to chance.
const float SKIN = 1e-3;
