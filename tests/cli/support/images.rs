//! Decoding the pictures that `sim` draws.

use std::io::Cursor;

use super::Sandbox;

/// A pixel's red, green and blue.
pub type Rgb = [u8; 3];

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// The rows of pixels, one after another.
    pub pixels: Vec<Rgb>,
}

/// One picture of an animation.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct GifFrame {
    /// How long it is shown.
    pub centiseconds: u16,
    pub image: Image,
}

impl Sandbox {
    pub fn png(&self, name: &str) -> Image {
        let mut decoder = png::Decoder::new(Cursor::new(self.read_bytes(name)));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let header = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(header.color_type, png::ColorType::Rgb);
        let pixels = bytes.as_chunks().0.to_vec();
        Image { width: header.width as usize, height: header.height as usize, pixels }
    }

    pub fn gif(&self, name: &str) -> Vec<GifFrame> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut frames = Vec::new();
        for frame in options.read_info(Cursor::new(self.read_bytes(name))).unwrap() {
            let frame = frame.unwrap();
            let pixels =
                frame.buffer.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
            let image = Image { width: frame.width.into(), height: frame.height.into(), pixels };
            frames.push(GifFrame { centiseconds: frame.delay, image });
        }
        frames
    }
}
