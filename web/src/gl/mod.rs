//! WebGL2 through glow, as far as the arcade's games need it: quads, shaders and one texture array.

#![allow(unsafe_code, reason = "glow's calls are unsafe for native OpenGL's sake; WebGL checks every one")]

mod backdrop;
mod camera;
mod frame;
mod sky;

pub use backdrop::Backdrop;
pub use camera::Camera;
pub use frame::Frame;
pub use sky::Sky;

use glow::{Context, HasContext};
use std::rc::Rc;
use warpback_core::math::{Mat4, Vec3};

const VERTEX_BYTES: usize = 20;
/// The most quads that one mesh draws, which is as many as the shared index buffer covers.
const MAX_QUADS: usize = 1 << 16;

/// A mesh builder: a list of quads in main memory, which [`Gl::mesh`] uploads.
#[derive(Debug, Default)]
#[doc(alias("mesh builder", "vertices"))]
pub struct Quads(Vec<[u8; VERTEX_BYTES]>);

impl Quads {
    /// Adds a quad. Give its `corners` anticlockwise as seen from the front, since the back is culled.
    ///
    /// Each corner is a position and eight bytes of the caller's choosing, such as a colour and texture coordinates.
    /// The vertex shader gets the position as a `vec3` at location 0, the first four bytes as a `vec4` at location 1,
    /// and the last four as a `vec4` at location 2. The bytes are not normalised, so they run from 0 to 255.
    pub fn push(&mut self, corners: [(Vec3, [u8; 8]); 4]) {
        for (Vec3 { x, y, z }, data) in corners {
            let mut vertex = [0; VERTEX_BYTES];
            vertex[..4].copy_from_slice(&x.to_le_bytes());
            vertex[4..8].copy_from_slice(&y.to_le_bytes());
            vertex[8..12].copy_from_slice(&z.to_le_bytes());
            vertex[12..].copy_from_slice(&data);
            self.0.push(vertex);
        }
    }
}

/// A vertex buffer of quads on the GPU, which [`Gl::mesh`] makes. Dropping it frees the buffer.
pub struct Mesh {
    context: Rc<Context>,
    /// This is `None` if WebGL could not make the objects, and the mesh then draws nothing.
    objects: Option<(glow::VertexArray, glow::Buffer)>,
    quads: usize,
}

impl Drop for Mesh {
    fn drop(&mut self) {
        if let Some((array, buffer)) = self.objects {
            unsafe {
                self.context.delete_vertex_array(array);
                self.context.delete_buffer(buffer);
            }
        }
    }
}

/// A shader program: a vertex and a fragment shader, linked by [`Gl::shader`].
#[doc(alias = "program")]
pub struct Shader(glow::Program);

/// A WebGL2 context, with depth testing and back-face culling turned on. [`Backdrop::draw`] lends one to a view.
pub struct Gl {
    context: Rc<Context>,
    /// The index buffer that every mesh shares, which splits each quad into two triangles.
    indices: glow::Buffer,
}

impl Gl {
    fn new(context: Context) -> Result<Self, String> {
        let indices: Vec<[u8; 4]> = (0..MAX_QUADS as u32)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| (4 * quad + corner).to_le_bytes()))
            .collect();
        unsafe {
            let buffer = context.create_buffer()?;
            context.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer));
            context.buffer_data_u8_slice(
                glow::ELEMENT_ARRAY_BUFFER,
                indices.as_flattened(),
                glow::STATIC_DRAW,
            );
            context.enable(glow::DEPTH_TEST);
            context.depth_func(glow::LEQUAL);
            context.enable(glow::CULL_FACE);
            context.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            Ok(Self { context: Rc::new(context), indices: buffer })
        }
    }

    /// Compiles and links a shader program. `vertex` and `fragment` are GLSL ES 3.00 sources without the `#version` and
    /// `precision` lines, which are added here. [`Quads::push`] describes the vertex attributes.
    ///
    /// If they do not compile or link, the error is the compiler's log.
    pub fn shader(&self, vertex: &str, fragment: &str) -> Result<Shader, String> {
        const HEAD: &str = "#version 300 es\nprecision highp float;\nprecision mediump sampler2DArray;\n";
        let gl = &self.context;
        unsafe {
            let program = gl.create_program()?;
            let mut log = String::new();
            for (kind, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let stage = gl.create_shader(kind)?;
                gl.shader_source(stage, &[HEAD, source].concat());
                gl.compile_shader(stage);
                gl.attach_shader(program, stage);
                log += &gl.get_shader_info_log(stage);
            }
            gl.link_program(program);
            if gl.get_program_link_status(program) {
                Ok(Shader(program))
            } else {
                Err(log + &gl.get_program_info_log(program))
            }
        }
    }

    /// Uploads the texture array that every shader's `sampler2DArray` reads. There is only one, so this replaces any
    /// earlier array.
    ///
    /// Each layer is `side` pixels square. `pixels` holds RGBA values row by row, one layer after another, and its
    /// length sets the number of layers. Sampling is nearest-neighbour up close and mipmapped far away, and is clamped
    /// at the edges. It fails if WebGL cannot make a texture.
    pub fn textures(&self, side: u16, pixels: &[[u8; 4]]) -> Result<(), String> {
        self.upload(side, pixels, [glow::NEAREST, glow::NEAREST_MIPMAP_LINEAR])
    }

    /// Uploads the texture array as [`textures`](Self::textures) does, but with linear filtering at every distance.
    /// This suits data such as signed distance fields.
    #[doc(alias("sdf", "linear filtering"))]
    pub fn fields(&self, side: u16, pixels: &[[u8; 4]]) -> Result<(), String> {
        self.upload(side, pixels, [glow::LINEAR; 2])
    }

    fn upload(
        &self,
        side: u16,
        pixels: &[[u8; 4]],
        [mag_filter, min_filter]: [u32; 2],
    ) -> Result<(), String> {
        const ARRAY: u32 = glow::TEXTURE_2D_ARRAY;
        let gl = &self.context;
        let side = i32::from(side.max(1));
        let layers = pixels.len() as i32 / side / side;
        unsafe {
            gl.bind_texture(ARRAY, Some(gl.create_texture()?));
            let format = glow::RGBA8 as i32;
            let pixels = glow::PixelUnpackData::Slice(Some(pixels.as_flattened()));
            gl.tex_image_3d(ARRAY, 0, format, side, side, layers, 0, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
            gl.generate_mipmap(ARRAY);
            for (setting, value) in [
                (glow::TEXTURE_MAG_FILTER, mag_filter),
                (glow::TEXTURE_MIN_FILTER, min_filter),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(ARRAY, setting, value as i32);
            }
        }
        Ok(())
    }

    /// Uploads `quads` to the GPU as a new mesh. Only the first 65,536 quads of a mesh are drawn.
    pub fn mesh(&self, quads: &Quads) -> Mesh {
        let gl = &self.context;
        let objects =
            unsafe { gl.create_vertex_array().and_then(|array| Ok((array, gl.create_buffer()?))) }.ok();
        let mut mesh = Mesh { context: gl.clone(), objects, quads: 0 };
        self.refill(&mut mesh, quads);
        if let Some((array, _)) = objects {
            unsafe {
                gl.bind_vertex_array(Some(array));
                gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.indices));
                for (location, count, kind, offset) in
                    [(0, 3, glow::FLOAT, 0), (1, 4, glow::UNSIGNED_BYTE, 12), (2, 4, glow::UNSIGNED_BYTE, 16)]
                {
                    gl.enable_vertex_attrib_array(location);
                    gl.vertex_attrib_pointer_f32(location, count, kind, false, VERTEX_BYTES as i32, offset);
                }
            }
        }
        mesh
    }

    /// Replaces all of a mesh's quads with `quads`, and reuses its buffer. Use it for geometry that changes in each
    /// frame.
    pub fn refill(&self, mesh: &mut Mesh, quads: &Quads) {
        let Some((_, buffer)) = mesh.objects else { return };
        mesh.quads = MAX_QUADS.min(quads.0.len() / 4);
        unsafe {
            self.context.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            self.context.buffer_data_u8_slice(glow::ARRAY_BUFFER, quads.0.as_flattened(), glow::DYNAMIC_DRAW);
        }
    }

    /// Binds a shader program for the draw calls that follow, and sets its uniforms.
    ///
    /// `camera` goes to the shader's `uniform mat4 camera`, and is usually [`Camera::matrix`]. Each of `uniforms` is
    /// the name of a `vec4` uniform or of an array of them, with one value for each element. A name that the shader
    /// lacks is ignored.
    #[doc(alias("use_program", "uniform"))]
    pub fn shade(&self, Shader(program): &Shader, camera: Mat4, uniforms: &[(&str, &[[f32; 4]])]) {
        let gl = &self.context;
        unsafe {
            gl.use_program(Some(*program));
            let location = |name| gl.get_uniform_location(*program, name);
            gl.uniform_matrix_4_f32_slice(location("camera").as_ref(), false, &camera.to_cols_array());
            for (name, value) in uniforms {
                gl.uniform_4_f32_slice(location(name).as_ref(), value.as_flattened());
            }
        }
    }

    /// Draws an opaque mesh, with the shader that [`shade`](Self::shade) last bound.
    pub fn draw(&self, mesh: &Mesh) {
        if let Some((array, _)) = mesh.objects.filter(|_| mesh.quads > 0) {
            unsafe {
                self.context.bind_vertex_array(Some(array));
                self.context.draw_elements(glow::TRIANGLES, 6 * mesh.quads as i32, glow::UNSIGNED_INT, 0);
            }
        }
    }

    /// Draws a mesh with alpha blending, and without writing depth, so that it hides nothing that is drawn later. It
    /// suits shadows and marks that lie flat on what has already been drawn.
    pub fn draw_decals(&self, mesh: &Mesh) {
        unsafe { self.context.depth_mask(false) };
        self.draw_blended(mesh);
        unsafe { self.context.depth_mask(true) };
    }

    /// Draws a mesh blended over what is behind it, by the alpha that its fragment shader gives, which is not
    /// premultiplied. It writes depth, so draw it after the opaque meshes.
    pub fn draw_blended(&self, mesh: &Mesh) {
        unsafe { self.context.enable(glow::BLEND) };
        self.draw(mesh);
        unsafe { self.context.disable(glow::BLEND) };
    }

    fn begin(&self, width: u32, height: u32) {
        unsafe {
            self.context.viewport(0, 0, width as i32, height as i32);
            self.context.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }
}
