"""sample --explain on BC blocks that are put together field by field, as Direct3D's specification lays them out."""

import struct
import subprocess

from harness import CLI, DEVICE, CliTest, main

DXGI = {"bc1": 71, "bc2": 74, "bc3": 77, "bc4": 80, "bc4-snorm": 81, "bc5": 83, "bc5-snorm": 84, "bc6h": 95,
        "bc6h-signed": 96, "bc7": 98}
# Colors in 5:6:5 bits. Widening repeats the high bits, so 16, 32, 16 become 132, 130, 132.
RED, GRAY = 0xF800, 0x8410
ANY_INDICES = bytes([0x1B, 0xE4, 0x93, 0x6C, 0x5A, 0xC7])


def packed(*fields):
    """A 128-bit block from (value, bits) pairs, lowest bit first. The indices that follow are arbitrary."""
    number = at = 0
    for value, bits in fields:
        number |= (value & (1 << bits) - 1) << at
        at += bits
    number |= int.from_bytes(ANY_INDICES * 3, "little") << at
    return (number & (1 << 128) - 1).to_bytes(16, "little")


def each(bits, *values):
    return [(value, bits) for value in values]


def colors(first, second):
    return struct.pack("<HH", first, second) + ANY_INDICES[:4]


def channel(first, second):
    return bytes([first & 255, second & 255]) + ANY_INDICES


def half(code, precision, signed=False):
    """A BC6H endpoint that is neither zero nor the largest, by the specification's unquantize and finish_unquantize."""
    if signed:
        bits = (((abs(code) << 15) + 0x4000) >> precision - 1) * 31 >> 5 | (0x8000 if code < 0 else 0)
    else:
        bits = (((code << 16) + 0x8000) >> precision) * 31 >> 6
    return struct.unpack("<e", struct.pack("<H", bits))[0]


class BlockReadoutTest(CliTest):
    def texture(self, name, block):
        """An 8x8 texture whose last block is this one."""
        header = struct.pack("<4s7I44x2I4s20xI16x5I", b"DDS ", 124, 0x1007, 8, 8, 0, 0, 1, 32, 4, b"DX10", 0x1000,
                             DXGI[name], 3, 0, 1, 0)
        return self.write("block.dds", header + bytes(3 * len(block)) + block)

    def block(self, name, block, x=0, y=0):
        answer = self.cli("sample", self.texture(name, block), "--at", f"{x + 4.5},{y + 4.5}", "--explain")
        return answer["fetches"][0]["texels"][0]["block"]

    def test_the_order_of_bc1s_colors_is_its_mode(self):
        red, gray = [255, 0, 0], [132, 130, 132]
        self.assertEqual(self.block("bc1", colors(RED, GRAY)), {"mode": "4-color", "endpoints": [red, gray]})
        self.assertEqual(self.block("bc1", colors(GRAY, RED)), {"mode": "3-color", "endpoints": [gray, red]})
        self.assertEqual(self.block("bc1", colors(RED, RED))["mode"], "3-color")

    def test_bc2_and_bc3_always_have_four_colors(self):
        self.assertEqual(self.block("bc2", bytes(8) + colors(GRAY, RED)),
                         {"mode": "4-color", "endpoints": [[132, 130, 132], [255, 0, 0]]})
        self.assertEqual(self.block("bc3", channel(10, 200) + colors(GRAY, RED)),
                         {"mode": "4-color", "second_mode": "6-value", "endpoints": [[132, 130, 132, 10], [255, 0, 0, 200]]})

    def test_each_channel_of_bc4_and_bc5_has_a_mode(self):
        self.assertEqual(self.block("bc4", channel(200, 10)), {"mode": "8-value", "endpoints": [[200], [10]]})
        self.assertEqual(self.block("bc4", channel(7, 7))["mode"], "6-value")
        self.assertEqual(self.block("bc4-snorm", channel(-56, 10)), {"mode": "6-value", "endpoints": [[-56], [10]]})
        self.assertEqual(self.block("bc5", channel(1, 2) + channel(4, 3)),
                         {"mode": "6-value", "second_mode": "8-value", "endpoints": [[1, 4], [2, 3]]})
        self.assertEqual(self.block("bc5-snorm", channel(5, -128) + channel(-3, 127)),
                         {"mode": "8-value", "second_mode": "6-value", "endpoints": [[5, -3], [-127, 127]]})

    def test_bc7_gives_the_endpoints_of_the_texels_subset(self):
        # Partition 13 of two subsets is the upper half and the lower. Six bits and a shared one widen to eight.
        block = packed((0b10, 2), (13, 6), *each(6, 0, 63, 1, 2), *each(6, 16, 32, 3, 4), *each(6, 8, 4, 5, 6), (1, 1), (0, 1))
        self.assertEqual(self.block("bc7", block, 3, 1),
                         {"mode": "1", "partition": 13, "subset": 0, "endpoints": [[2, 66, 34], [255, 131, 18]]})
        self.assertEqual(self.block("bc7", block, 3, 3),
                         {"mode": "1", "partition": 13, "subset": 1, "endpoints": [[4, 12, 20], [8, 16, 24]]})

    def test_bc7_with_three_subsets(self):
        # Partition 8 of three subsets has the rows 0, 0, 1 and 2.
        block = packed((0b100, 3), (8, 6), *each(5, 0, 31, 1, 2, 3, 4), *each(5, *[0] * 6), *each(5, *[16] * 6))
        for y, subset, reds in ((1, 0, (0, 255)), (2, 1, (8, 16)), (3, 2, (24, 33))):
            self.assertEqual(self.block("bc7", block, 0, y),
                             {"mode": "2", "partition": 8, "subset": subset, "endpoints": [[red, 0, 132] for red in reds]})

    def test_bc7s_rotation_swaps_alpha_with_a_color(self):
        block = packed((1 << 4, 5), (2, 2), (1, 1), *each(5, 0, 31, 1, 2, 3, 4), *each(6, 63, 32))
        self.assertEqual(self.block("bc7", block, 2, 2),
                         {"mode": "4", "rotation": 2, "index_selection": 1, "endpoints": [[0, 255, 24, 8], [255, 130, 33, 16]]})
        block = packed((1 << 6, 7), *each(7, 1, 2, 3, 4, 5, 6, 127, 0), (1, 1), (0, 1))
        self.assertEqual(self.block("bc7", block), {"mode": "6", "endpoints": [[3, 7, 11, 255], [4, 8, 12, 0]]})

    def test_every_mode_of_bc7_with_all_endpoint_bits_set_is_white(self):
        # The bits before the endpoints, after the mode's own, and those of the endpoints with their parity.
        for mode, (before, endpoints) in enumerate([(4, 78), (6, 74), (6, 90), (6, 88), (3, 42), (2, 58), (0, 58), (6, 84)]):
            found = self.block("bc7", packed((1 << mode, mode + 1), (0, before), (-1, endpoints)), 3, 3)
            self.assertEqual((found["mode"], found["endpoints"]), (str(mode), [[255] * (3 if mode < 4 else 4)] * 2))

    def test_bc6h_modes_have_direct3ds_numbers(self):
        fields = [0b00, 0b01, 0b00010, 0b00110, 0b01010, 0b01110, 0b10010, 0b10110, 0b11010, 0b11110,
                  0b00011, 0b00111, 0b01011, 0b01111]
        for number, field in enumerate(fields, 1):
            found = self.block("bc6h", packed((field, 77), (21, 5)))
            self.assertEqual((found["mode"], found.get("partition")), (str(number), 21 if number <= 10 else None))

    def test_bc6h_endpoints_are_values(self):
        block = packed((0b00011, 5), *each(10, 495, 400, 300, 600, 0, 1023))
        self.assertEqual(self.block("bc6h", block),
                         {"mode": "11", "endpoints": [[1, half(400, 10), half(300, 10)], [half(600, 10), 0, 65504]]})
        block = packed((0b00011, 5), *each(10, -200, 200, 1, 300, -300, 0))
        self.assertEqual(self.block("bc6h-signed", block)["endpoints"],
                         [[half(code, 10, True) for code in (-200, 200, 1)], [half(300, 10, True), half(-300, 10, True), 0]])

    def test_bc6h_adds_the_second_subsets_differences(self):
        # In mode 1, red's differences for the second subset are bits 65 to 69 and 71 to 75.
        block = packed((0, 5), *each(10, 500, 400, 300), (0, 30), (-3, 5), (0, 1), (7, 5), (0, 1), (13, 5))
        self.assertEqual(self.block("bc6h", block, 0, 2), {
            "mode": "1", "partition": 13, "subset": 1,
            "endpoints": [[half(red, 10), half(400, 10), half(300, 10)] for red in (497, 507)]})

    def test_reserved_modes_have_no_endpoints(self):
        for name, block in (("bc7", packed((0, 8))), ("bc6h", packed((0b10011, 5)))):
            self.assertEqual(self.block(name, block), {"mode": "reserved", "endpoints": []})

    def test_the_text_names_both_modes(self):
        name = self.texture("bc5", channel(1, 2) + channel(4, 3))
        text = subprocess.check_output([CLI, "sample", name, "--at", "5,5", "--explain", "--device", DEVICE],
                                       cwd=self.folder, text=True)
        self.assertIn("BC5 6-value red, 8-value green. Endpoints: 1 4 to 2 3\n", text)


if __name__ == "__main__":
    main()
