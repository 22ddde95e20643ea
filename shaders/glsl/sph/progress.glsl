// How far the pressure's iterations have come in this substep, and the fewest that it will take.
struct Progress { uint done; uint least; };
