use std::any::Any;

trait Shape {
    fn area(&self) -> f64;
    fn as_any(&self) -> &dyn Any;
    fn describe(&self) -> String {
        format!("{:.2} in {} bytes", self.area(), std::mem::size_of_val(self))
    }
}

struct Circle(f32);

#[repr(align(64))]
struct Polygon([(f64, f64); 3]);

impl Shape for Circle {
    fn area(&self) -> f64 {
        std::f64::consts::PI * f64::from(self.0 * self.0)
    }
    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Shape for Polygon {
    fn area(&self) -> f64 {
        assert_eq!(self as *const _ as usize % 64, 0);
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(a, b)| a.0 * b.1 - a.1 * b.0).sum::<f64>() / 2.0
    }
    fn as_any(&self) -> &dyn Any {
        self
    }
}

fn scaler(factor: f64) -> Box<dyn FnMut(&dyn Shape) -> f64> {
    let mut total = 0.0;
    Box::new(move |shape| {
        total += shape.area() * factor;
        total
    })
}

fn main() {
    let shapes: Vec<Box<dyn Shape>> = vec![Box::new(Circle(1.5)), Box::new(Polygon([(0.0, 0.0), (4.0, 0.0), (1.0, 3.0)]))];
    let mut running = scaler(2.0);
    for shape in &shapes {
        println!("{}, {:.3}, {}", shape.describe(), running(shape.as_ref()), shape.as_any().is::<Circle>());
    }
}
