import io
import shutil
import tarfile

import numpy as np
import pytest

from ml_core.datasets import DatasetError, read_dataset, unpacked
from ml_core.datasets.plumage import read_appearance
from ml_core.geometry import PART_INDEX, Box


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


CUB = {
    "classes.txt": "17 017.Cardinal\n",
    "images.txt": "1 017.Cardinal/a.jpg\n2 017.Cardinal/b b.jpg\n",
    "image_class_labels.txt": "1 17\n2 17\n",
    "train_test_split.txt": "1 1\n2 0\n",
    "bounding_boxes.txt": "1 1.0 2.0 30.0 40.0\n",
    "parts/parts.txt": "1 beak\n2 left eye\n3 right eye\n4 left leg\n5 right leg\n",
    "parts/part_locs.txt": "1 1 5 6 1\n1 2 0 0 0\n1 3 7 8 1\n1 4 10 20 1\n1 5 20 30 1\n",
}


def visible(photo):
    return {
        name: photo.parts[i].tolist() for name, i in PART_INDEX.items() if photo.parts[i, 0] >= 0
    }


def test_cub_left_and_right_merge_and_hidden_parts_are_nan(tmp_path):
    first, second = read_dataset(write(tmp_path, CUB))
    assert visible(first) == {"beak": [5, 6], "eye": [7, 8], "leg": [15, 25]}
    assert np.isnan(first.parts).sum() == 18
    assert (first.label, first.split, first.box) == ("017.Cardinal", "train", Box(1, 2, 30, 40))
    assert (second.path.name, second.split, second.parts) == ("b b.jpg", "test", None)


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(DatasetError, match=r"bounding_boxes.txt, line 2: .*1 2 three"):
        read_dataset(write(tmp_path, CUB | {"bounding_boxes.txt": "\n1 2 three 4 5\n"}))


def test_nabirds_classes_are_plumages(tmp_path):
    files = {
        "classes.txt": "0 Birds\n297 Common Eider (Adult male)\n",
        "images.txt": "0a-1 0297/0a1.jpg\n",
        "image_class_labels.txt": "0a-1 297\n",
        "photographers.txt": "0a-1 Some Name\n",
        "parts/parts.txt": "0 bill\n1 crown\n",
        "parts/part_locs.txt": "0a-1 0 3 4 1\n0a-1 1 0 0 0\n",
    }
    (photo,) = read_dataset(write(tmp_path, files))
    assert (photo.sex, photo.age, photo.photographer) == ("male", "adult", "Some Name")
    assert visible(photo) == {"beak": [3, 4]}


@pytest.mark.parametrize("hidden", ["null\tnull", "\t", "0\t0", "-1\t-1", "nan\tnan"])
def test_birdsnap_boxes_are_corners(tmp_path, hidden):
    header = "url md5 path species_id bb_x1 bb_y1 bb_x2 bb_y2 left_eye_x left_eye_y tail_x tail_y"
    files = {
        "species.txt": "id\tcommon\tscientific\tdir\n1\tBlue Jay\tCyanocitta cristata\tblue_jay\n",
        "images.txt": f"{header}\nhttp://x m blue_jay/1.jpg 1 10 20 50 80 12 22 ".replace(" ", "\t")
        + f"{hidden}\n",
        "test_images.txt": "path\nblue_jay/1.jpg\n",
        "download/images/blue_jay/1.jpg": "",
    }
    (photo,) = read_dataset(write(tmp_path, files))
    assert (photo.label, photo.split, photo.box) == ("Blue Jay", "test", Box(10, 20, 40, 60))
    assert visible(photo) == {"eye": [12, 22]}
    assert photo.path.is_file()


@pytest.mark.parametrize(
    "table",
    [
        "file,species,split,sex\na/1.jpg,Blue Jay,test,female\n",
        "\ufeffFile;Common Name;Split;Sex\r\na\\1.jpg;Blue Jay;TEST;F\r\n;;;\r\n",
        'Birds, 2026\n\n"Filename"\t"Species"\tsplit\tsex\t\n a/1.jpg \tBlue Jay\ttest\tFemale\t',
        "sex, split, species, path\rfemale, test, Blue Jay, a/1.jpg\r",
    ],
)
def test_labels_csv_reads_the_same_however_it_was_saved(tmp_path, table):
    (photo,) = read_dataset(write(tmp_path, {"labels.csv": table}))
    assert photo.path == tmp_path / "a" / "1.jpg"
    assert (photo.label, photo.split, photo.sex) == ("Blue Jay", "test", "female")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("picture,bird\n1.jpg,Blue Jay\n", "needs a header"),
        ("file,species\n1.jpg,\n", "line 2: each row needs"),
        ("file,species,split\n1.jpg,Blue Jay,holdout\n", "line 2: the split is “holdout”"),
        ("file,species\n1,2.jpg,Blue Jay\n", "line 2: more cells"),
        ("file,species\n../1.jpg,Blue Jay\n", "is outside"),
        ('file,species\n1.jpg,"Blue Jay\n2.jpg,Blue Jay\n', "not a valid CSV"),
        ("file,species\n1.jpg,Rüppell\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_labels_csv_errors_name_the_cause(tmp_path, table, cause):
    with pytest.raises(DatasetError, match=cause):
        read_dataset(write(tmp_path, {"labels.csv": table}))


def test_a_folder_a_species(tmp_path):
    names = ["test/Blue Jay/1.JPG", "norcar/female/2.heic", "norcar/._2.heic", "norcar/notes.txt"]
    photos = read_dataset(write(tmp_path, dict.fromkeys(names, "")))
    assert [(photo.label, photo.split, photo.sex) for photo in photos] == [
        ("norcar", "train", "female"),
        ("Blue Jay", "test", ""),
    ]


def test_the_cub_archive_is_read_as_downloaded_and_a_cut_one_is_refused(tmp_path):
    write(tmp_path / "in", {"attributes.txt": ""})
    write(tmp_path / "in" / "CUB_200_2011", CUB)
    archive = tmp_path / shutil.make_archive(tmp_path / "cub", "gztar", tmp_path / "in")
    with unpacked(archive) as folder:
        assert [photo.source for photo in read_dataset(folder)] == ["CUB_200_2011"] * 2
    assert not folder.exists()
    archive.write_bytes(archive.read_bytes()[:400])
    with pytest.raises(DatasetError, match=r"cub\.tar\.gz"), unpacked(archive):
        pass


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(tarfile.TarInfo("../../escaped"), io.BytesIO())
    with pytest.raises(DatasetError), unpacked(tmp_path / "a.tar", tmp_path):
        pass
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Mallard (Breeding male)", ("male", "", "breeding")),
        ("Red_Knot_nonbreeding_adult", ("", "adult", "nonbreeding")),
        ("Egretta thulafemale", ("female", "", "")),
        ("Mallard (Female/Eclipse male)", ("", "", "female or eclipse male")),
        ("Painted_Bunting_femaleimmature", ("", "", "female or immature")),
        ("Bald Eagle (Subadult)", ("", "immature", "")),
        ("Male, breeding", ("male", "", "breeding")),
        ("adult, male", ("male", "adult", "")),
        ("Bald Eagle (Immature, juvenile)", ("", "", "immature or juvenile")),
        ("Mallard female with chicks", ("female", "", "")),
        ("Winter Wren", ("", "", "")),
        ("Summer Tanager", ("", "", "")),
        ("Greater Prairie-Chicken", ("", "", "")),
        ("Maleo", ("", "", "")),
    ],
)
def test_appearance_is_only_what_the_label_is_sure_of(label, expected):
    assert tuple(read_appearance(label).values()) == expected


def test_cub_frames_share_their_original_and_split_with_the_crops(shared_data):
    crops = {photo.original: photo for photo in read_dataset(shared_data / "photos/cub-crops")}
    frames = read_dataset(shared_data / "photos/cub-frames")
    assert (len(crops), len(frames)) == (11788, 700)
    assert all(crops[frame.original].split == frame.split for frame in frames)
