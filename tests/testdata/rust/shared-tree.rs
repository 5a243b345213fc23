use std::cell::RefCell;
use std::rc::{Rc, Weak};

struct Node {
    name: String,
    parent: Weak<Node>,
    children: RefCell<Vec<Rc<Node>>>,
}

impl Drop for Node {
    fn drop(&mut self) {
        print!("~{} ", self.name);
    }
}

fn grow(name: String, parent: Weak<Node>, depth: u32) -> Rc<Node> {
    let node = Rc::new(Node { name, parent, children: RefCell::default() });
    for i in 0..depth {
        let child = grow(format!("{}{}", node.name, i), Rc::downgrade(&node), depth - 1);
        node.children.borrow_mut().push(child);
    }
    node
}

fn main() {
    let root = grow("r".to_string(), Weak::new(), 3);
    let kept = root.children.borrow()[1].clone();
    println!("{:?} {}", kept.parent.upgrade().map(|p| p.name.clone()), Rc::weak_count(&root));
    drop(root);
    println!("\n{} {}", kept.parent.upgrade().is_none(), Rc::strong_count(&kept));
    drop(kept);
    println!();
}
