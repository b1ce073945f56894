"""Writes what cameras and their software do: metadata, tracks, colour profiles and RAW files."""

import struct
from fractions import Fraction
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image

XYZ_TO_SRGB = (3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570)
# The red, green and blue of each space as D50 XYZ, as its published profile gives them.
DISPLAY_P3 = (
    (0.51512, 0.24120, -0.00105),
    (0.29198, 0.69225, 0.04189),
    (0.15710, 0.06657, 0.78407),
)
ADOBE_RGB = ((0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457))


def encode(image, format="JPEG", **options):
    file = BytesIO()
    image.save(file, format, **{"quality": 95} | options)
    return file.getvalue()


def exif(taken=None, offset=None, place=None, orientation=None, **gps):
    """EXIF as a camera writes it. Keywords such as ``GPSLatitudeRef`` replace single GPS tags."""
    tags = Image.Exif()
    if orientation:
        tags[ExifTags.Base.Orientation] = orientation
    if taken:
        tags[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken} | (
            {ExifTags.Base.OffsetTimeOriginal: offset} if offset else {}
        )
    if place:
        gps = {
            "GPSLatitudeRef": "NS"[place[0] < 0],
            "GPSLatitude": _sexagesimal(place[0]),
            "GPSLongitudeRef": "EW"[place[1] < 0],
            "GPSLongitude": _sexagesimal(place[1]),
        } | gps
        tags[ExifTags.IFD.GPSInfo] = {
            ExifTags.GPS[name]: value for name, value in gps.items() if value is not None
        }
    return tags.tobytes()


def xmp(attributes="", body=""):
    return f"""<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
   xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
   xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
   xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:digiKam="http://www.digikam.org/ns/1.0/"
   xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" {attributes}>{body}</rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>""".encode()


def gpx(points):
    track = "".join(
        f'<trkpt lat="{latitude}" lon="{longitude}"><ele>200</ele><time>{time}</time></trkpt>'
        for time, latitude, longitude in points
    )
    namespace = "http://www.topografix.com/GPX/1/1"
    return f'<gpx version="1.1" xmlns="{namespace}"><trk><trkseg>{track}</trkseg></trk></gpx>'


def icc_profile(colorants, curve):
    """A matrix profile. ``curve`` maps a signal from 0 to 1 to light."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))

    table = (curve(np.linspace(0, 1, 1024)) * 65535).round().astype(">u2")
    white = xyz((0.9642, 1, 0.8249))
    tags = {b"wtpt": white}
    for channel, colorant in zip(b"rgb", colorants, strict=True):
        tags[b"%cXYZ" % channel] = xyz(colorant)
        tags[b"%cTRC" % channel] = b"curv\0\0\0\0" + struct.pack(">I", 1024) + table.tobytes()
    index, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        index += name + struct.pack(">II", start + len(body), len(content))
        body += content
    header = struct.pack(">I4xI12s12x4s", start + len(body), 0x02100000, b"mntrRGB XYZ ", b"acsp")
    return (header.ljust(68, b"\0") + white[8:]).ljust(128, b"\0") + index + body


def srgb_to_light(signal):
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def dng(sensor, preview=None, orientation=1, taken=None, compression=1):
    """A DNG as converters lay it out: a thumbnail first, then the mosaic and any JPEG preview.

    The thumbnail is plain blue, so that using it shows.
    """
    light = srgb_to_light(np.arange(256) / 255)
    levels = (light * 65535).astype("<u2")[np.asarray(sensor)]
    mosaic = levels[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = levels[::2, ::2, 0], levels[1::2, 1::2, 2]
    file = bytearray(b"II*\0\0\0\0\0")

    def put(content):
        file.extend(bytes(len(file) % 2))
        file.extend(content)
        return len(file) - len(content)

    def directory(tags):
        entries = b""
        for tag, (kind, values) in sorted(tags.items()):
            if kind == 2:
                content = values.encode() + b"\0"
            elif kind in (5, 10):
                content = b"".join(struct.pack("<ii", round(v * 10000), 10000) for v in values)
            else:
                content = struct.pack(f"<{len(values)}{'.B.HI'[kind]}", *values)
            field = content if len(content) <= 4 else struct.pack("<I", put(content))
            entries += struct.pack("<HHI4s", tag, kind, len(values) + (kind == 2), field)
        return put(struct.pack("<H", len(tags)) + entries + bytes(4))

    def picture(size, content, *, reduced, bits, photometric, compression=1):
        numbers = {254: reduced, 256: size[0], 257: size[1], 278: size[1]}
        numbers |= {273: put(content), 279: len(content)}
        shorts = {258: bits, 259: [compression], 262: [photometric], 277: [len(bits)]}
        return {tag: (4, [n]) for tag, n in numbers.items()} | {
            tag: (3, values) for tag, values in shorts.items()
        }

    layout = {"reduced": 0, "bits": [16], "photometric": 32803, "compression": compression}
    pattern = {33421: (3, [2, 2]), 33422: (1, [0, 1, 1, 2]), 50717: (4, [65535])}
    children = [directory(picture(sensor.size, mosaic.tobytes(), **layout) | pattern)]
    if preview:
        layout = {"reduced": 1, "bits": [8] * 3, "photometric": 6, "compression": 7}
        children.append(directory(picture(preview.size, encode(preview), **layout)))
    blue = Image.new("RGB", (160, 120), "blue")
    first = picture(blue.size, blue.tobytes(), reduced=1, bits=[8] * 3, photometric=2) | {
        271: (2, "Test"),
        272: (2, "Camera"),
        274: (3, [orientation]),
        330: (4, children),
        50706: (1, [1, 4, 0, 0]),
        50721: (10, XYZ_TO_SRGB),
        50728: (5, [1, 1, 1]),
    }
    if taken:
        first[34665] = (4, [directory({36867: (2, taken)})])
    file[4:8] = struct.pack("<I", directory(first))
    return bytes(file)


def _sexagesimal(degrees):
    minutes, seconds = divmod(Fraction(round(abs(degrees) * 3_600_000), 1000), 60)
    return (*map(Fraction, divmod(minutes, 60)), seconds)
