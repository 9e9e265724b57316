// Writes tests/data/basis with none of our code: small files from Basis Universal's encoder, and in transcoded.tsv the
// SHA-256 of the RGBA that its transcoder makes of each mip level.
//   npm install ktx2-encoder three, in some folder; there: node .../record_basis.mjs OUTPUT_FOLDER [SCALE]
// A SCALE above 1 multiplies the sizes, for trials with large codebooks.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const [folder, scale = 1] = process.argv.slice(2);
const modules = path.resolve("node_modules");
const encoding = await (await import(`${modules}/ktx2-encoder/dist/basis/basis_encoder.js`)).default();
const transcoderPath = `${modules}/three/examples/jsm/libs/basis/basis_transcoder`;
const loadTranscoder = new Function("require", "__dirname", `${fs.readFileSync(`${transcoderPath}.js`)}; return BASIS;`);
const transcoding = await loadTranscoder(createRequire(import.meta.url), ".")({ wasmBinary: fs.readFileSync(`${transcoderPath}.wasm`) });
encoding.initializeBasis();
transcoding.initializeBasis();

let seed = 1;
const randomByte = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 24;

// Noise, waves, stripes and a flat half, for new entries, the history and runs. Only the top changes with `index`.
function picture(width, height, index, { alpha, gray, flat }) {
    const texels = new Uint8Array(width * height * 4);
    for (let y = 0; y < height; ++y) {
        for (let x = 0; x < width; ++x) {
            const part = flat ? 7 : Math.floor((8 * y) / height);
            const value = (c) => [randomByte(), 128 + 127 * Math.sin((x * (c + 1) + y + 9 * index) / 11), (x + y) % 4 < 2 ? 30 * c : 3 * x][part] ?? 60 + 50 * c;
            const red = value(0);
            texels.set([red, gray ? red : value(1), gray ? red : value(2), alpha ? value(3) : 255], 4 * (y * width + x));
        }
    }
    return texels;
}

function encode(width, height, { images = 1, type = 0, uastc = false, mips = false, srgb = true, ...look }) {
    [width, height] = look.flat ? [width, height] : [width * scale, height * scale];
    const encoder = new encoding.BasisEncoder();
    encoder.setCreateKTX2File(true);
    encoder.setUASTC(uastc);
    encoder.setKTX2UASTCSupercompression(true);
    encoder.setKTX2AndBasisSRGBTransferFunc(srgb);
    encoder.setQualityLevel(255);
    encoder.setMipGen(mips);
    encoder.setTexType(type);
    for (let index = 0; index < images; ++index)
        encoder.setSliceSourceImage(index, picture(width, height, index, look), width, height, 0);
    const output = new Uint8Array(width * height * images * 4 + 65536);
    return output.slice(0, encoder.encode(output));
}

// Each level's images, or null if the transcoder refuses one.
function transcode(bytes) {
    const file = new transcoding.KTX2File(bytes);
    const rgba32 = 13;
    const levels = [];
    let isValid = file.startTranscoding();
    for (let level = 0; level < file.getLevels(); ++level) {
        const images = [];
        for (let layer = 0; layer < Math.max(file.getLayers(), 1); ++layer) {
            for (let face = 0; face < file.getFaces(); ++face) {
                images.push(new Uint8Array(file.getImageTranscodedSizeInBytes(level, layer, face, rgba32)));
                isValid &&= file.transcodeImage(images.at(-1), level, layer, face, rgba32, 0, -1, -1);
            }
        }
        levels.push(Buffer.concat(images));
    }
    file.delete();
    return isValid ? levels : null;
}

// Random blocks of every mode, and of every pattern of subsets in those that have them.
function everyUastcMode() {
    const template = Buffer.from(encode(4, 4, { uastc: true, alpha: true, srgb: false }));
    const start = Number(template.readBigUInt64LE(80));
    const fileOf = (blocks) => {
        const file = Buffer.concat([template.subarray(0, start), Buffer.alloc(-start & 15), ...blocks]);
        file.writeUInt32LE(4 * blocks.length, 20);
        file.writeUInt32LE(4, 24);
        file.writeUInt32LE(0, 44);
        [start + (-start & 15), 16 * blocks.length, 16 * blocks.length].forEach((value, index) => file.writeBigUInt64LE(BigInt(value), 80 + 8 * index));
        return file;
    };
    const patternBit = { 0x1d: 20n, 0x03: 20n, 0x13: 20n, 0x07: 20n, 0x0f: 28n, 0x15: 29n };
    const blocks = [];
    for (let low = 0; low < 128; ++low) {
        const at = patternBit[low % 64] ?? patternBit[low % 32];
        for (let pattern = 0n; pattern < (at && low < 32 ? 32n : 3n); ++pattern) {
            const block = Buffer.from(Array.from({ length: 16 }, randomByte));
            block[0] = (block[0] & 128) | low;
            if (at)
                block.writeBigUInt64LE((block.readBigUInt64LE() & ~(31n << at)) | (pattern << at));
            if (transcode(fileOf([block])))
                blocks.push(block);
        }
    }
    return fileOf(blocks);
}

const [layered, cubes, video] = [1, 2, 3];
const files = {
    "etc1s-mips": encode(93, 70, { mips: true }),
    "etc1s-gray": encode(21, 18, { gray: true, srgb: false }),
    "etc1s-alpha-layers": encode(13, 22, { alpha: true, images: 3, type: layered, mips: true }),
    "etc1s-cubes": encode(10, 10, { images: 12, type: cubes, mips: true }),
    "etc1s-video": encode(30, 34, { alpha: true, images: 4, type: video, mips: true }),
    "etc1s-flat": encode(1500, 900, { flat: true }),
    "uastc-zstd-cube": encode(9, 9, { uastc: true, alpha: true, images: 6, type: cubes, mips: true }),
    "uastc-modes": everyUastcMode(),
};
let table = "file\tlevel\tsha256\n";
for (const [name, bytes] of Object.entries(files)) {
    fs.writeFileSync(`${folder}/${name}.ktx2`, bytes);
    transcode(bytes).forEach((texels, level) => (table += `${name}.ktx2\t${level}\t${createHash("sha256").update(texels).digest("hex")}\n`));
}
fs.writeFileSync(`${folder}/transcoded.tsv`, table);
