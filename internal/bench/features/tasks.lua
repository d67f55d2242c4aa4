-- 10,000 coroutines that each wake in every one of 2,000 frames.
local total, tasks, due = 0, {}, {}

for id = 0, 9999 do
  local task = coroutine.wrap(function()
    local place = id
    for step = 0, 1999 do
      place = (place + step) % 1000
      coroutine.yield(1)
    end
    total = total + place
    return math.huge
  end)
  tasks[id + 1], due[id + 1] = task, task()
end

for frame = 1, 2000 do
  for i = 1, #tasks do
    if due[i] <= frame then due[i] = frame + tasks[i]() end
  end
end
print(string.format("%d", total))
