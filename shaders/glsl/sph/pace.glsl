// The speeds that an SPH liquid is tuned to, in m/s.
struct Pace { float reference; float sound; };
