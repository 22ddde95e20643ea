//! Many short lists in two flat arrays: the form in which kernels gather.

use std::ops::Index;

/// Lists stored end to end. List `i` is `items[starts[i]..starts[i + 1]]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists<T> {
    /// Where each list starts, then the total.
    pub starts: Vec<u32>,
    /// All lists' items.
    pub items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts `(list, item)` pairs into `count` lists, keeping their order within each.
    pub fn group(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 1];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 1] += 1);
        for list in 0..count {
            starts[list + 1] += starts[list];
        }
        let mut items = vec![T::default(); starts[count] as usize];
        let mut next = starts.clone();
        pairs.for_each(|(list, item)| {
            items[next[list as usize] as usize] = item;
            next[list as usize] += 1;
        });
        Self { starts, items }
    }
}

impl<T: Copy> Lists<T> {
    /// These lists with some replaced. The `changes` must ascend, and those past the end add lists.
    #[must_use]
    pub fn replaced<L: AsRef<[T]>>(&self, changes: impl Iterator<Item = (u32, L)>) -> Self {
        let mut all = Self { starts: vec![0], items: Vec::with_capacity(self.items.len() * 9 / 8) };
        let keep_until = |all: &mut Self, end: usize| {
            let Some(kept) = self.starts.get(all.len()..=end.min(self.len())) else { return };
            let [from, .., to] = *kept else { return };
            let first = all.items.len() as u32;
            all.starts.extend(kept[1..].iter().map(|start| start - from + first));
            all.items.extend(&self.items[from as usize..to as usize]);
        };
        for (list, items) in changes {
            keep_until(&mut all, list as usize);
            all.items.extend(items.as_ref());
            all.starts.push(all.items.len() as u32);
        }
        keep_until(&mut all, self.len());
        all
    }
}

impl<T: Copy + Ord> Lists<T> {
    /// Sorts each list and drops its repeats.
    #[must_use]
    pub fn sorted_unique(self) -> Self {
        let unique = |list: &[T]| {
            let mut list = list.to_vec();
            list.sort_unstable();
            list.dedup();
            list
        };
        self.iter().map(unique).collect()
    }
}

impl<T> Lists<T> {
    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The lists in order.
    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self { starts: vec![0], items: Vec::new() };
        for list in lists {
            all.items.extend(list);
            all.starts.push(all.items.len() as u32);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_in_order_and_removes_repeats() {
        let lists = Lists::group(3, [(2, 7), (0, 5), (2, 1), (2, 7)].into_iter());
        assert_eq!(lists.iter().collect::<Vec<_>>(), [&[5][..], &[], &[7, 1, 7]]);
        let changed = lists.replaced([(1, &[8, 9][..]), (3, &[4])].into_iter());
        assert_eq!(changed.iter().collect::<Vec<_>>(), [&[5][..], &[8, 9], &[7, 1, 7], &[4]]);
        assert_eq!(&lists.sorted_unique()[2], [1, 7]);
    }
}
