//! The scan's rules, on encoded instructions.

use super::{Fault, faults};

const NOP: u32 = 0;
const ADDIU: u32 = 0x2442_0001;
const MFLO: u32 = 0x0000_1012;
const MFHI: u32 = 0x0000_1810;
const MTLO: u32 = 0x0080_0013;
const MULT: u32 = 0x0085_0018;
const DIVU: u32 = 0x0085_001b;
const MUL_S: u32 = 0x4602_0002;
const MUL_D: u32 = 0x4622_0002;
const C_EQ_S: u32 = 0x4602_0032;
const BC1T: u32 = 0x4501_0004;
const BEQ: u32 = 0x1085_0004;
const BGEZAL: u32 = 0x0491_0004;
const JAL: u32 = 0x0c00_0000;
const JR_RA: u32 = 0x03e0_0008;

#[test]
fn instructions_of_later_cpus_are_found() {
    for (name, word) in [
        ("movn", 0x0085_100b),
        ("movz", 0x0085_100a),
        ("movf", 0x0080_1001),
        ("mul", 0x7085_1002),
        ("clz", 0x7082_1020),
        ("seb", 0x7c04_1420),
        ("ext", 0x7c82_3840),
        ("rotr", 0x0024_10c2),
        ("rotrv", 0x00a4_1046),
        ("jr.hb", 0x03e0_0408),
        ("pref", 0xcc80_0000),
        ("di", 0x4160_6000),
        ("mfc0 with a select", 0x4002_8001),
        ("mfhc1", 0x4462_0000),
        ("madd.s", 0x4c44_3020),
        ("recip.s", 0x4600_1015),
        ("movn.s", 0x4604_1013),
        ("c.eq.s $fcc1", 0x4602_0132),
        ("bc1t $fcc1", 0x4505_0004),
    ] {
        assert_eq!(faults(&[NOP, word]), [(1, Fault::Unknown)], "{name}");
    }
}

#[test]
fn the_cpus_own_instructions_pass() {
    for (name, word) in [
        ("srl", 0x0004_10c2),
        ("sltu", 0x0085_102b),
        ("teq", 0x00a0_01f4),
        ("break", 0x0000_000d),
        ("sync", 0x0000_000f),
        ("lwl", 0x8882_0000),
        ("ll", 0xc082_0000),
        ("ldc1", 0xd480_0000),
        ("cache", 0xbc95_0000),
        ("mfc0", 0x4002_4800),
        ("eret", 0x4200_0018),
        ("trunc.w.s", 0x4600_100d),
        ("cvt.s.w", 0x4680_1020),
        ("beql", 0x5085_0004),
    ] {
        assert_eq!(faults(&[word]), [], "{name}");
    }
}

#[test]
fn hi_and_lo_are_safe_only_two_instructions_after_a_read() {
    for read in [MFLO, MFHI] {
        for write in [MULT, DIVU, MTLO] {
            assert_eq!(faults(&[read, write]), [(1, Fault::HiLoOverwritten)]);
            assert_eq!(faults(&[read, ADDIU, write]), [(2, Fault::HiLoOverwritten)]);
            assert_eq!(faults(&[read, BEQ, write]), [(2, Fault::HiLoOverwritten)]);
            assert_eq!(faults(&[read, ADDIU, NOP, write]), []);
            assert_eq!(faults(&[write, read]), []);
        }
    }
}

#[test]
fn a_float_multiply_needs_a_gap_before_any_multiply() {
    for second in [MUL_S, MUL_D, MULT] {
        assert_eq!(
            faults(&[MUL_S, second]),
            [(1, Fault::MultiplyAfterFloatMultiply)]
        );
        assert_eq!(faults(&[MUL_S, NOP, second]), []);
    }
    assert_eq!(faults(&[MUL_D, DIVU]), []);
}

#[test]
fn a_float_branch_needs_a_gap_after_its_comparison() {
    assert_eq!(
        faults(&[C_EQ_S, BC1T, NOP]),
        [(1, Fault::BranchAfterFloatCompare)]
    );
    assert_eq!(faults(&[C_EQ_S, NOP, BC1T, NOP]), []);
}

#[test]
fn no_hazard_can_reach_across_a_branch() {
    for branch in [BEQ, BGEZAL, BC1T, JAL, JR_RA] {
        for slot in [MFLO, MUL_S, C_EQ_S] {
            assert_eq!(faults(&[branch, slot]), [(1, Fault::HazardInDelaySlot)]);
            assert_eq!(faults(&[branch, NOP, slot]), []);
        }
        assert_eq!(faults(&[branch, JAL]), [(1, Fault::BranchInDelaySlot)]);
    }
}
