"""Writes what cameras and their software do: metadata, tracks and colour profiles."""

import struct
from fractions import Fraction
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image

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


def _sexagesimal(degrees):
    minutes, seconds = divmod(Fraction(round(abs(degrees) * 3_600_000), 1000), 60)
    return (*map(Fraction, divmod(minutes, 60)), seconds)
