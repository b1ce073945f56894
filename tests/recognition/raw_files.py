"""RAW files in the layouts of Adobe and six camera makers, with little but what LibRaw needs.

Every thumbnail is plain blue, so that using it shows.
"""

import struct

import numpy as np
from PIL import ExifTags, Image

from tests.recognition.camera import encode, exif, srgb_to_light

BYTE, TEXT, SHORT, LONG, RATIO, OPAQUE, SIGNED_RATIO, DIRECTORY = 1, 2, 3, 4, 5, 7, 10, 13
XYZ_TO_SRGB = (3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570)
THUMBNAIL = Image.new("RGB", (160, 120), "blue")
TAKEN, PLACE = "2026:05:14 07:00:00", (41.84, -73.33)
Tag = ExifTags.Base
CFA_PATTERN = 33422  # TIFF/EP's tag. Pillow names only EXIF's.


class Tiff:
    def __init__(self, header=b"II*\0\0\0\0\0"):
        self.content = bytearray(header)

    def put(self, content):
        self.content += bytes(len(self.content) % 2) + content
        return len(self.content) - len(content)

    def directory(self, tags, following=0):
        entries = b""
        for tag, (kind, values) in sorted(tags.items()):
            if kind == TEXT:
                content = values = values.encode() + b"\0"
            elif kind in (RATIO, SIGNED_RATIO):
                content = b"".join(struct.pack("<ii", round(v * 10000), 10000) for v in values)
            else:
                code = {SHORT: "H", LONG: "I", DIRECTORY: "I"}.get(kind, "B")
                content = struct.pack(f"<{len(values)}{code}", *values)
            field = content if len(content) <= 4 else struct.pack("<I", self.put(content))
            entries += struct.pack("<HHI4s", tag, kind, len(values), field)
        return self.put(struct.pack("<H", len(tags)) + entries + struct.pack("<I", following))

    def finish(self, tags, following=0):
        self.content[4:8] = struct.pack("<I", self.directory(tags, following))
        return bytes(self.content)

    def strip(self, size, content, *, bits, photometric, reduced=0, compression=1):
        return {
            Tag.NewSubfileType: (LONG, [reduced]),
            Tag.ImageWidth: (LONG, [size[0]]),
            Tag.ImageLength: (LONG, [size[1]]),
            Tag.BitsPerSample: (SHORT, bits),
            Tag.Compression: (SHORT, [compression]),
            Tag.PhotometricInterpretation: (SHORT, [photometric]),
            Tag.StripOffsets: (LONG, [self.put(content)]),
            Tag.SamplesPerPixel: (SHORT, [len(bits)]),
            Tag.RowsPerStrip: (LONG, [size[1]]),
            Tag.StripByteCounts: (LONG, [len(content)]),
        }

    def sensor(self, image, bits=16, compression=1):
        light = srgb_to_light(np.arange(256) / 255)
        levels = (light * (2**bits - 1)).astype("<u2")[np.asarray(image)]
        mosaic = levels[..., 1].copy()
        mosaic[::2, ::2], mosaic[1::2, 1::2] = levels[::2, ::2, 0], levels[1::2, 1::2, 2]
        layout = {"bits": [bits], "photometric": 32803, "compression": compression}
        return self.strip(image.size, mosaic.tobytes(), **layout) | {
            Tag.CFARepeatPatternDim: (SHORT, [2, 2]),
            CFA_PATTERN: (BYTE, [0, 1, 1, 2]),
        }

    def thumbnail(self):
        pixels = THUMBNAIL.tobytes()
        return self.strip(THUMBNAIL.size, pixels, bits=[8] * 3, photometric=2, reduced=1)

    def jpeg(self, image):
        content = encode(image)
        return {
            Tag.NewSubfileType: (LONG, [1]),
            Tag.Compression: (SHORT, [6]),
            Tag.JpegIFOffset: (LONG, [self.put(content)]),
            Tag.JpegIFByteCount: (LONG, [len(content)]),
        }

    def children(self, *directories):
        return {Tag.SubIFDs: (LONG, [self.directory(tags) for tags in directories])}

    def camera(self, make, model, orientation, more_exif=None):
        taken = {Tag.DateTimeOriginal: (TEXT, TAKEN)} | (more_exif or {})
        gps = {1: (TEXT, "N"), 2: (RATIO, [41, 50, 24]), 3: (TEXT, "W"), 4: (RATIO, [73, 19, 48])}
        return {
            Tag.Make: (TEXT, make),
            Tag.Model: (TEXT, model),
            Tag.Orientation: (SHORT, [orientation]),
            Tag.ExifOffset: (LONG, [self.directory(taken)]),
            Tag.GPSInfo: (LONG, [self.directory(gps)]),
        }


def dng(sensor, preview=None, orientation=1, compression=1, crop=None):
    file = Tiff()
    children = [file.sensor(sensor, compression=compression) | {Tag.WhiteLevel: (LONG, [65535])}]
    if crop:
        children[0] |= {Tag.DefaultCropOrigin: (LONG, crop[:2])}
        children[0] |= {Tag.DefaultCropSize: (LONG, crop[2:])}
    if preview:
        layout = {"bits": [8] * 3, "photometric": 6, "reduced": 1, "compression": 7}
        children.append(file.strip(preview.size, encode(preview), **layout))
    own = {
        Tag.ExifOffset: (LONG, [file.directory({Tag.DateTimeOriginal: (TEXT, TAKEN)})]),
        Tag.Make: (TEXT, "Test"),
        Tag.Model: (TEXT, "Camera"),
        Tag.Orientation: (SHORT, [orientation]),
        Tag.DNGVersion: (BYTE, [1, 4, 0, 0]),
        Tag.ColorMatrix1: (SIGNED_RATIO, XYZ_TO_SRGB),
        Tag.AsShotNeutral: (RATIO, [1, 1, 1]),
    }
    return file.finish(file.thumbnail() | file.children(*children) | own)


def nef(sensor, preview, orientation):
    file = Tiff()
    children = file.children(file.jpeg(preview), file.sensor(sensor))
    camera = file.camera("NIKON CORPORATION", "NIKON D500", orientation)
    return file.finish(file.thumbnail() | children | camera)


def arw(sensor, preview, orientation):
    file = Tiff()
    first = file.jpeg(preview) | file.children(file.sensor(sensor, bits=14))
    camera = file.camera("SONY", "ILCE-9", orientation)
    return file.finish(first | camera, following=file.directory(file.jpeg(THUMBNAIL)))


def cr2(sensor, preview, orientation):
    """The sensor's data is only the header of a lossless JPEG."""
    file = Tiff(b"II*\0\0\0\0\0CR\2\0\0\0\0\0")
    frame = struct.pack(">HBHHB", 14, 14, sensor.height, sensor.width // 2, 2) + b"\1\x11\0\2\x11\0"
    lossless = b"\xff\xd8\xff\xc3" + frame + b"\xff\xda\0\x0a\2\1\0\2\0\1\0\0" + bytes(1000)
    data = file.strip(sensor.size, lossless, bits=[14], photometric=32803, compression=6)
    thumbnail = file.directory(file.jpeg(THUMBNAIL), following=file.directory(data))
    first = file.strip(preview.size, encode(preview), bits=[8] * 3, photometric=6, compression=6)
    return file.finish(first | file.camera("Canon", "Canon EOS 90D", orientation), thumbnail)


def orf(sensor, preview, orientation):
    """The preview is inside the maker's note, at an offset from the note's start."""
    note, content = Tiff(b"OLYMPUS\0II\3\0" + bytes(18)), encode(preview)
    settings = note.directory({0x101: (LONG, [note.put(content)]), 0x102: (LONG, [len(content)])})
    note.content[12:26] = struct.pack("<HHHII", 1, 0x2020, DIRECTORY, 1, settings)
    file = Tiff(b"IIRO\0\0\0\0")
    more = {Tag.MakerNote: (OPAQUE, note.content)}
    camera = file.camera("OLYMPUS CORPORATION", "E-M1MarkII", orientation, more)
    return file.finish(file.sensor(sensor) | camera)


def raf(sensor, preview, orientation):
    """All of its EXIF is in the preview."""
    tags = Image.Exif()
    tags.load(exif(TAKEN, place=PLACE, orientation=orientation))
    tags.update({Tag.Make: "FUJIFILM", Tag.Model: "X-A5"})
    jpeg = b"\xff\xd8" + encode(preview, exif=tags)[20:]  # Without Pillow's JFIF segment.
    records = struct.pack(">IHHHH", 1, 0x100, 4, sensor.height, sensor.width)
    data = bytes(2 * sensor.width * sensor.height)
    start, index = 108, b""
    for part in (jpeg, records, data):
        index += struct.pack(">II", start, len(part))
        start += len(part)
    return b"FUJIFILMCCD-RAW 0201".ljust(84, b"\0") + index + jpeg + records + data


def cr3(sensor, preview, orientation):
    """An MP4 with a track for the preview and one for the sensor, whose data is only a header."""
    whole, first = Image.Exif(), Image.Exif()
    whole.load(exif(TAKEN, place=PLACE))
    first.update({Tag.Make: "Canon", Tag.Model: "Canon EOS R7", Tag.Orientation: orientation})
    first.update({Tag.ImageWidth: preview.width, Tag.ImageLength: preview.height})
    directories = {
        b"CMT1": first,
        b"CMT2": whole.get_ifd(ExifTags.IFD.Exif),
        b"CMT4": whole.get_ifd(ExifTags.IFD.GPSInfo),
    }
    canon = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CNCV", b"CanonCR3_001/")
    canon += b"".join(box(name, little_tiff(tags)) for name, tags in directories.items())
    canon += box(b"THMB", bytes(16) + encode(THUMBNAIL))
    jpeg, data = encode(preview), bytes(1000)
    coding = struct.pack(">4xH2x4IBB2xI20x", 0x100, *sensor.size * 2, 14, 0x40, 112)
    kind = box(b"ftyp", b"crx \0\0\0\1crx isom")

    def movie(start):
        tracks = track(box(b"JPEG", bytes(4)), start, len(jpeg))
        tracks += track(box(b"CMP1", coding), start + len(jpeg), len(data))
        return box(b"moov", box(b"uuid", canon) + tracks)

    return kind + movie(len(kind + movie(0)) + 8) + box(b"mdat", jpeg + data)


def box(name, content):
    return struct.pack(">I4s", len(content) + 8, name) + content


def track(coding, start, length):
    table = box(b"stsd", struct.pack(">II", 0, 1) + box(b"CRAW", bytes(82) + coding))
    table += box(b"stsz", struct.pack(">III", 0, length, 1))
    table += box(b"co64", struct.pack(">IIQ", 0, 1, start))
    media = box(b"hdlr", bytes(8) + b"vide" + bytes(13)) + box(b"minf", box(b"stbl", table))
    return box(b"trak", box(b"mdia", media))


def little_tiff(tags):
    directory = Image.Exif()
    directory.update(tags)
    return directory.tobytes().removeprefix(b"Exif\0\0")


def rw2(sensor, preview, orientation):
    """Panasonic numbers its own tags, and the preview is one of them."""
    file = Tiff(b"IIU\0\0\0\0\0")
    own = {
        1: (OPAQUE, b"0310"),
        2: (SHORT, [sensor.width]),
        3: (SHORT, [sensor.height]),
        9: (SHORT, [1]),
        10: (SHORT, [12]),
        46: (OPAQUE, encode(preview, exif=exif(TAKEN, place=PLACE))),
        280: (LONG, [file.put(bytes(2 * sensor.width * sensor.height))]),
    }
    return file.finish(own | file.camera("Panasonic", "DC-G9", orientation))


MAKERS = (arw, cr2, cr3, nef, orf, raf, rw2)
