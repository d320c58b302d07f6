passed: false
reasons:
- 1 critical issue, where the gate allows none.
- 3 high issues, where the gate allows none.
blocking:
- f-6839a651d0da13
- f-b3174819f20e31
- f-363b937ae5b1ed
- f-424844781d55c3
---
answer: 'no'
reasons:
- 1 critical issue, where the gate allows none. 3 high issues, where the gate allows none. `sitegen gate --all`
  lists what blocks.
