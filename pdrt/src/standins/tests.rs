//! The whole generator, on the made-up checkout.

use std::fs;

use super::encode::decode::{half, inflate, word};
use super::*;

fn generated() -> Files {
    generate_in(fixture::checkout().path()).unwrap()
}

fn generate_in(root: &Path) -> Result<Files> {
    generate(&Checkout::open(root)?, vec![0; 16], &Scaling::default())
}

fn asset<'a>(files: &'a Files, name: &str) -> &'a [u8] {
    &files[&format!("{ASSETS}/{name}")]
}

#[test]
fn the_output_is_the_same_in_any_folder() {
    assert!(generated() == generated());
}

#[test]
fn every_file_has_a_product_of_its_own_to_delete() {
    let linked = products::of("elsewhere").count();
    for path in generated().keys() {
        assert!(products::of(path).count() > linked, "{path}");
    }
}

#[test]
fn a_folder_that_is_not_the_game_is_refused() {
    let error = generate_in(tempfile::tempdir().unwrap().path()).unwrap_err();
    assert!(error.to_string().contains("list.ld"));
}

#[test]
fn missing_empty_or_broken_tiles_are_refused_by_name() {
    let tree = fixture::checkout();
    let tiles = tree.path().join(ASSETS).join("tiles/shed.json");
    for contents in [Some(r#"{"rooms": {"A": [], "B": []}}"#), Some(""), None] {
        match contents {
            Some(contents) => fs::write(&tiles, contents).unwrap(),
            None => fs::remove_file(&tiles).unwrap(),
        }
        let error = generate_in(tree.path()).unwrap_err();
        assert!(
            format!("{error:#}").contains("tiles/shed.json"),
            "{error:#}"
        );
    }
}

#[test]
fn animations_have_the_sizes_that_their_table_gives() {
    let files = generated();
    for (name, header) in [
        ("AMBLE", 162),
        ("WAVE", 47),
        ("CUT_SHED_CAM", 45),
        ("UNUSED", 0),
    ] {
        let bytes = asset(&files, &format!("animations/{name}.bin"));
        assert_eq!(bytes.len(), header + 20 * 7, "{name}");
    }
}

#[test]
fn only_gaits_move_forwards() {
    let files = generated();
    assert!(half(asset(&files, "animations/AMBLE.bin"), 7) > 0);
    assert_eq!(half(asset(&files, "animations/WAVE.bin"), 7), 0);
}

#[test]
fn a_cutscene_is_shot_at_the_spawn_pad_and_ends_its_frame_lists() {
    let files = generated();
    let camera = asset(&files, "animations/CUT_SHED_CAM.bin");
    assert_eq!(word(camera, 2).abs_diff(2000), 100);
    assert_eq!(camera[41..45], [0xff; 4]);
}

#[test]
fn samples_lie_past_the_end_of_ram() {
    let before_samples: usize = (generated().iter())
        .filter(|(path, _)| path.contains("/animations/") || path.ends_with("sfx.ctl"))
        .map(|(_, bytes)| bytes.len())
        .sum();
    assert!(before_samples >= 8 << 20);
}

#[test]
fn the_sound_bank_leads_to_a_wave_that_exists() {
    let files = generated();
    let bank = asset(&files, "sfx.ctl");
    let instrument = word(bank, word(bank, 4) + 12);
    let last_sound = word(bank, instrument + 12 + 4 * half(bank, instrument + 14));
    let wave = word(bank, last_sound + 8);
    assert_eq!(
        word(bank, wave) + word(bank, wave + 4),
        asset(&files, "sfx.tbl").len()
    );
}

#[test]
fn textures_inflate_to_their_size_and_stay_within_their_palette() {
    let files = generated();
    for number in 0..20 {
        let texture = asset(&files, &format!("textures/{number}.bin"));
        let image = &texture[3 + 2 * (usize::from(texture[2]) + 1)..];
        let texels = usize::from(image[0]) * usize::from(image[1]);
        let indexes = inflate(&image[2..]);
        match texture[1] {
            9 => assert!(indexes.len() == texels && indexes.iter().all(|i| *i <= texture[2])),
            _ => assert_eq!((indexes.len() * 2, texture[2]), (texels, 15)),
        }
    }
}

#[test]
fn a_bg_has_every_portal_number_that_its_scripts_use() {
    let files = generated();
    let primary = inflate(&asset(&files, "files/bgdata/bg_shed.seg")[12..]);
    let portals = primary[word(&primary, 8) & 0xff_ffff..].chunks(8);
    assert_eq!(portals.take_while(|record| half(record, 0) != 0).count(), 5);
}

#[test]
fn a_prop_has_the_parts_of_what_the_setup_uses_it_as() {
    let files = generated();
    let parts = |name| half(asset(&files, name), 12);
    assert_eq!(parts("files/props/owl.bin"), 4);
    assert_eq!(parts("files/props/pail.bin"), 0);
}
