-- Turrets that turn toward targets on circular paths.
local turrets, reach = {}, 0
for i = 0, 499 do turrets[i + 1] = { x = i % 25 * 13, y = i % 17 * 11, phase = i * 0.37, aim = 0 } end
local sin, cos, atan2 = math.sin, math.cos, math.atan2 or math.atan
for tick = 0, 9999 do
  for _, turret in ipairs(turrets) do
    local angle = tick * 0.02 + turret.phase
    local wanted = atan2(90.5 + 70 * sin(angle) - turret.y, 160.5 + 120 * cos(angle) - turret.x)
    turret.aim = turret.aim + 0.1 * sin(wanted - turret.aim)
    reach = reach + cos(turret.aim)
  end
end
print(string.format("%.1f", reach))
