// What a checked run sends back, as `fault.rs` reads it.

buffer PassflowCheckRecord { uint passflow_check_record[]; };

// The places of its parts. The site and the elements are complements, so that the greatest is the earliest.
const uint PASSFLOW_IS_SEALED = 0, PASSFLOW_INSPECTION = 1, PASSFLOW_SITE = 2, PASSFLOW_LOG_LENGTH = 3;
const uint PASSFLOW_ELEMENTS = 4, PASSFLOW_SITES = 4096, PASSFLOW_LOG = PASSFLOW_ELEMENTS + PASSFLOW_SITES;

// A signalling NaN. Arithmetic makes a quiet one of it, so poison can be told from a result that came of it.
const uint PASSFLOW_POISON = 0x7fa0deadu;

bool passflow_is_non_finite(uint bits) {
    return (bits & 0x7fffffffu) >= 0x7f800000u;
}

// Twice the number of the `word` that has such `bits`, plus one for a NaN.
uint passflow_non_finite_at(uint word, uint bits) {
    return 2 * word + uint((bits & 0x7fffffffu) > 0x7f800000u);
}

// Records a finding, unless an earlier inspection has made one.
void passflow_report(uint inspection, uint site, uint element) {
    if (passflow_check_record[PASSFLOW_IS_SEALED] != 0) return;
    uint first = atomicCompSwap(passflow_check_record[PASSFLOW_INSPECTION], 0, inspection);
    if (first != 0 && first != inspection) return;
    atomicMax(passflow_check_record[PASSFLOW_SITE], ~site);
    atomicMax(passflow_check_record[PASSFLOW_ELEMENTS + site % PASSFLOW_SITES], ~element);
}
