extern "C" {
    fn fail(code: i32);
}

mod inner {
    pub fn work() {
        unsafe { super::fail(1) }; // mark: work
    }
}

fn main() {
    inner::work();
}
