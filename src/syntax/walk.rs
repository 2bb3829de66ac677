//! Visits a tree in the order of its text without recursion, since real files nest thousands deep.

/// The tasks still to do. Those that one task adds run next, in the order added.
pub struct Walk<Task> {
    tasks: Vec<Task>,
    settled: usize,
}

impl<Task> Default for Walk<Task> {
    fn default() -> Self {
        Self { tasks: Vec::new(), settled: 0 }
    }
}

impl<Task> Walk<Task> {
    #[inline]
    pub fn then(&mut self, task: Task) {
        self.tasks.push(task);
    }

    #[inline]
    pub fn take(&mut self) -> Option<Task> {
        self.tasks[self.settled..].reverse();
        let task = self.tasks.pop();
        self.settled = self.tasks.len();
        task
    }
}
