//! Pictures, drawn once and written as PNG or SVG. The font is inside the binary, so they look the
//! same on every machine.

pub mod board;
pub mod lines;
pub mod sequence;
pub mod table;

use std::io;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::register_font;

/// The name of the one font.
pub const FONT: &str = "sans-serif";

/// Colours that stay apart for colour-blind readers (Okabe and Ito).
pub const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(240, 228, 66),
];

pub type Canvas<B> = DrawingArea<B, Shift>;
pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub trait Picture {
    /// Width and height in pixels.
    fn size(&self) -> (u32, u32) {
        (1200, 700)
    }

    /// Draws on a white canvas.
    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B>;
}

fn render<B: DrawingBackend>(picture: &impl Picture, backend: B) -> io::Result<()> {
    register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
        .map_err(|_| io::Error::other("the built-in font is damaged"))?;
    let canvas = backend.into_drawing_area();
    let drawn =
        canvas.fill(&WHITE).and_then(|()| picture.draw(&canvas)).and_then(|()| canvas.present());
    drawn.map_err(|error| io::Error::other(error.to_string()))
}

/// The memory for a picture's pixels, which its SVG seldom passes.
pub fn bytes(picture: &impl Picture) -> u128 {
    let (width, height) = picture.size();
    3 * u128::from(width) * u128::from(height)
}

pub fn svg(picture: &impl Picture) -> io::Result<Vec<u8>> {
    let mut svg = String::new();
    render(picture, SVGBackend::with_string(&mut svg, picture.size()))?;
    Ok(svg.into_bytes())
}

pub fn png(picture: &impl Picture) -> io::Result<Vec<u8>> {
    let (width, height) = picture.size();
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    render(picture, BitMapBackend::with_buffer(&mut pixels, (width, height)))?;
    let mut encoded = Vec::new();
    let mut encoder = png::Encoder::new(&mut encoded, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(encoded)
}
