-- Guards walk between posts and rest, each as a task, for 2,000 frames.
local seed = 1
local function roll(sides)
  seed = seed * 16807 % 2147483647
  return seed % sides
end

local function walk(guard, x, y)
  while true do
    local dx, dy = x - guard.x, y - guard.y
    if dx * dx + dy * dy < 4 then return end
    local length = math.sqrt(dx * dx + dy * dy)
    guard.x, guard.y = guard.x + dx / length * 1.5, guard.y + dy / length * 1.5
    coroutine.yield(1)
  end
end

local guards, posts = {}, 0
for i = 1, 4000 do
  local guard = { x = 160, y = 90, posts = 0 }
  guard.task = coroutine.wrap(function()
    while true do
      walk(guard, roll(320), roll(180))
      guard.posts = guard.posts + 1
      coroutine.yield(1 + roll(30))
    end
  end)
  guards[i], guard.due = guard, guard.task()
end
for frame = 1, 2000 do
  for _, guard in ipairs(guards) do
    if guard.due <= frame then guard.due = frame + guard.task() end
  end
end
for _, guard in ipairs(guards) do posts = posts + guard.posts end
print(posts)
